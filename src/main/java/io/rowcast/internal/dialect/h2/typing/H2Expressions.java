package io.rowcast.internal.dialect.h2.typing;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.AggregateRules;
import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.dialect.common.KnownFunctions;
import io.rowcast.internal.dialect.common.ValueOrdering;
import io.rowcast.internal.dialect.h2.value.H2Settings;
import io.rowcast.internal.dialect.h2.value.H2Types;
import io.rowcast.internal.dialect.h2.value.NumberValues;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** H2's typing of expressions, for one schema. */
public final class H2Expressions implements ExpressionRules {

    public static final KnownFunctions FUNCTIONS = new KnownFunctions(
            H2Aggregates.NAMES,
            KnownFunctions.words("""
                    current_date current_time current_timestamp localtime localtimestamp now curdate curtime getdate sysdate
                    systimestamp today rand random random_uuid uuid gen_random_uuid secure_rand unix_timestamp currval
                    session_id transaction_id memory_free memory_used disk_space_used estimated_envelope
                    """),
            KnownFunctions.words("csvread file_read"),
            KnownFunctions.words("nextval set csvwrite file_write link_schema abort_session cancel_session"),
            text -> false);

    private static final Pattern WHOLE = Pattern.compile("-?\\d+");

    private final DatabaseSchema schema;
    private final H2Syntax syntax;
    private final Coercions coercions;
    private final H2Comparisons comparisons;
    private final H2Numbers numbers;
    private final H2Texts texts;
    private final H2Times times;

    public H2Expressions(DatabaseSchema schema) {
        this.schema = schema;
        H2Settings settings = new H2Settings(schema.settings());
        this.syntax = new H2Syntax(settings);
        this.coercions = new Coercions(schema.timeZone(), settings);
        this.comparisons = new H2Comparisons(coercions, schema.defaultCollation());
        this.numbers = new H2Numbers(coercions);
        this.texts = new H2Texts(coercions, comparisons);
        this.times = new H2Times(coercions);
    }

    @Override
    public SyntaxRules syntax() {
        return syntax;
    }

    @Override
    public AggregateRules aggregates() {
        return new H2Aggregates(coercions, comparisons);
    }

    @Override
    public Operand number(String text) {
        if (text.length() > H2Types.MAX_PRECISION || !text.matches("-?[\\d.]++([eE][-+]?\\d{1,4})?")) {
            throw Coercions.unknown("the number " + Token.excerpt(text));
        }
        BigDecimal number = new BigDecimal(text);
        int bits = WHOLE.matcher(text).matches() ? number.toBigInteger().bitLength() : Long.SIZE;
        SqlType type;
        if (bits < Long.SIZE) {
            type = bits < Integer.SIZE ? SqlType.INTEGER : SqlType.BIGINT;
        } else if (text.contains("e") || text.contains("E")) {
            type = H2Types.DECFLOAT.withModifiers(ValueOrdering.stripped(number).precision(), 0);
        } else {
            type = SqlType.NUMERIC.withModifiers(number.precision(), number.scale());
        }
        try {
            return Operand.of(new Expr.Constant(NumberValues.exactly(type, number), type, false));
        } catch (EvaluationException tooLong) {
            throw Coercions.unknown("the number " + Token.excerpt(text));
        }
    }

    @Override
    public Operand condition(Operand operand, String construct) {
        if (operand.kind() != TypeKind.BOOLEAN && !Coercions.isUntyped(operand)) {
            throw Coercions.unknown("how " + construct + " takes type " + operand.type() + " for a boolean");
        }
        if (construct.equals("WHEN") && mayFold(operand.expr())) {
            throw Coercions.unknown("the type of a CASE with a constant in the place of a condition");
        }
        return coercions.widen(operand, SqlType.BOOLEAN);
    }

    /** H2 drops the branches that it knows will not be taken, and their types with them. */
    private static boolean mayFold(Expr condition) {
        if (condition.children().stream().anyMatch(H2Expressions::isAlwaysNull)) {
            return true;
        }
        boolean logical = condition instanceof Expr.Junction || condition instanceof Expr.Test;
        return logical
                ? condition.children().stream().anyMatch(H2Expressions::mayFold)
                : Coercions.isLiteral(condition);
    }

    /** The NULL literal, or a literal LIKE pattern that ends in its escape. */
    private static boolean isAlwaysNull(Expr operand) {
        if (operand instanceof Expr.Call call && call.type().kind() == TypeKind.PATTERN) {
            return call.children().get(0) instanceof Expr.Constant pattern
                    && call.children().get(1) instanceof Expr.Constant escape
                    && (!(pattern.value() instanceof String text && escape.value() instanceof String mark)
                            || (!mark.isEmpty() && text.endsWith(mark)));
        }
        return operand instanceof Expr.Constant constant && constant.value() == null;
    }

    @Override
    public Expr output(Operand operand) {
        return coercions.settled(operand).expr();
    }

    @Override
    public Operand column(Operand result) {
        return new Operand(result.expr(), result.type(), null, Operand.Derivation.DEFAULT, true);
    }

    @Override
    public List<Operand> unify(List<Operand> alternatives, String construct) {
        return coercions.unify(alternatives, construct);
    }

    @Override
    public Expr isNull(Operand operand) {
        if (operand.type().name().equals("row")) {
            throw Coercions.unknown("the test of a row value for NULL");
        }
        return new Expr.Test(Expr.Test.Kind.IS_NULL, output(operand));
    }

    @Override
    public Expr compare(ComparisonOperator operator, Operand left, Operand right) {
        return comparisons.compare(operator, left, right);
    }

    /** H2 sorts every type. */
    @Override
    public void requireOrder(Operand value) {}

    @Override
    public Ordering order(Operand value) {
        return comparisons.ordering(value.type());
    }

    @Override
    public Expr rowCount(Operand count, String clause) {
        if (!count.kind().isInteger()) {
            throw Coercions.unknown(clause + " with anything but an integer");
        }
        return count.expr() instanceof Expr.Constant literal && literal.value() instanceof Number number
                ? new Expr.Constant(number.longValue(), SqlType.BIGINT, false)
                : coercions.widen(count, SqlType.BIGINT).expr();
    }

    @Override
    public List<Expr> in(Operand value, List<Operand> list) {
        return comparisons.in(value, list);
    }

    @Override
    public Expr quantified(String operator, boolean all, Operand value, Operand array) {
        return comparisons.quantified(operator, all, value, array);
    }

    @Override
    public Operand operator(String operator, List<Operand> operands) {
        return switch (operator) {
            case "like", "ilike" -> texts.like(operator.equals("ilike"), operands);
            case "||" -> texts.join(operands);
            case "+", "-", "*", "/", "%" -> numbers.operator(operator, operands);
            default -> throw Coercions.unknown("the operator " + operator);
        };
    }

    @Override
    public Operand function(String name, List<Operand> arguments) {
        if (FUNCTIONS.timed().contains(name)) {
            throw ErrorCode.NEEDS_REREAD.exception(name + "() can give another value without a write");
        }
        Operand call = null;
        if (!arguments.isEmpty() && !schema.usersFunctions().contains(name)) {
            call = Stream.<BiFunction<String, List<Operand>, @Nullable Operand>>of(
                            this::choice, numbers::function, texts::function, times::function)
                    .map(family -> family.apply(name, arguments))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
        }
        if (call == null) {
            throw ErrorCode.NEEDS_REREAD.exception("the engine does not know the function " + name + " of "
                    + arguments.stream().map(Operand::type).toList());
        }
        return call;
    }

    /** The functions that give one of their arguments. */
    private @Nullable Operand choice(String name, List<Operand> arguments) {
        if (name.equals("coalesce") || (arguments.size() == 2 && (name.equals("ifnull") || name.equals("nvl")))) {
            List<Operand> unified = coercions.unify(arguments, "COALESCE");
            return chosen(
                    new Expr.Coalesce(Operand.exprs(unified), unified.get(0).type()), unified);
        }
        if (name.equals("nullif") && arguments.size() == 2) {
            Operand value = coercions.settled(arguments.get(0));
            Expr equal = compare(ComparisonOperator.EQUAL, arguments.get(0), arguments.get(1));
            Expr nothing = new Expr.Constant(null, value.type(), false);
            return chosen(new Expr.Choice(List.of(equal, nothing, value.expr()), value.type()), arguments);
        }
        if (!name.equals("greatest") && !name.equals("least")) {
            return null;
        }
        List<Operand> unified = coercions.unify(arguments, name.toUpperCase(Locale.ROOT));
        SqlType type = unified.get(0).type();
        Ordering ordering = comparisons.ordering(type);
        int sign = name.equals("greatest") ? 1 : -1;
        boolean skipsNulls = coercions.settings().extremesSkipNulls();
        return Coercions.call(name, type, unified, (Routine.NullAware) all -> {
            Object best = null;
            for (Object next : all) {
                if (next == null && !skipsNulls) {
                    return null;
                }
                best = next != null && (best == null || sign * ordering.compare(next, best) > 0) ? next : best;
            }
            return best;
        });
    }

    private static Operand chosen(Expr choice, List<Operand> arguments) {
        if (choice.type().kind() == TypeKind.NUMERIC && Coercions.isLiteral(choice)) {
            throw Coercions.unknown("the precision of a choice among constants");
        }
        return Operand.of(choice, arguments);
    }

    @Override
    public boolean mayTakeRow(String name) {
        return false;
    }

    @Override
    public SqlType type(String written) {
        SqlType type = H2Types.read(Tokens.statement(syntax.tokensWithoutPlaceholders(written)), coercions.settings());
        // The analyzer hands over an enum's labels without their quotes.
        if (type == null || type.kind() == TypeKind.ENUM) {
            throw Coercions.unknown("a cast to " + Token.excerpt(written));
        }
        return type;
    }

    @Override
    public Operand cast(Operand operand, String writtenType) {
        return coercions.cast(operand, type(writtenType));
    }

    @Override
    public Expr stored(Operand operand, SqlType column) {
        return coercions.cast(operand, column).expr();
    }

    @Override
    public Operand collate(Operand operand, String collation) {
        throw ErrorCode.INVALID_SQL.exception("H2 has no COLLATE clause");
    }

    @Override
    public Operand array(List<Operand> elements, @Nullable SqlType castTo) {
        throw Coercions.unknown("H2's arrays");
    }

    @Override
    public Operand subscript(Operand array, List<Operand> subscripts) {
        throw Coercions.unknown("H2's arrays");
    }
}
