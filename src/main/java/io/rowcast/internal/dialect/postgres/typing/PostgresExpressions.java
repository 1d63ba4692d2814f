package io.rowcast.internal.dialect.postgres.typing;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.AggregateRules;
import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.dialect.postgres.catalog.PostgresTypeNames;
import io.rowcast.internal.dialect.postgres.function.PostgresCasts;
import io.rowcast.internal.dialect.postgres.value.PostgresOrderings;
import io.rowcast.internal.dialect.postgres.value.PostgresValues;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.type.Collation;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import io.rowcast.internal.type.Words;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's typing of expressions, for one schema. */
public final class PostgresExpressions implements ExpressionRules {

    private static final Pattern WHOLE_NUMBER = Pattern.compile("-?\\d+");
    private static final Pattern INTERVAL_FIELD = Pattern.compile("(?i)interval (year|month|day|hour|minute|second)");

    private static final Set<String> ROW_FUNCTIONS = Set.of("to_json", "to_jsonb", "row_to_json");

    /** Types of extensions that are known not to be composite. */
    private static final Set<String> SCALAR_EXTENSIONS =
            Set.of("citext", "hstore", "ltree", "geometry", "geography", "vector");

    private final DatabaseSchema schema;
    private final PostgresSyntax syntax;
    private final Conversions conversions;
    private final Collations collations;
    private final Comparisons comparisons;
    private final Likes likes;
    private final Calls calls;

    public PostgresExpressions(DatabaseSchema schema) {
        PostgresValues values = new PostgresValues(schema);
        this.schema = schema;
        this.syntax = new PostgresSyntax(schema.majorVersion());
        this.conversions = new Conversions(values, new PostgresCasts(schema, values));
        this.collations = new Collations(schema);
        this.comparisons = new Comparisons(conversions, collations);
        this.likes = new Likes(conversions, collations);
        this.calls = new Calls(schema, values, conversions, collations, comparisons);
    }

    @Override
    public AggregateRules aggregates() {
        return new PostgresAggregates(schema, comparisons);
    }

    @Override
    public SyntaxRules syntax() {
        return syntax;
    }

    @Override
    public Operand number(String text) {
        BigDecimal number = (BigDecimal) conversions.parse(SqlType.NUMERIC, text);
        int bits = WHOLE_NUMBER.matcher(text).matches() ? number.toBigInteger().bitLength() : Long.SIZE;
        SqlType type = bits < Integer.SIZE ? SqlType.INTEGER : bits < Long.SIZE ? SqlType.BIGINT : SqlType.NUMERIC;
        Object value = bits < Long.SIZE ? Words.toValue(type, number.longValue()) : number;
        return Operand.of(new Expr.Constant(value, type, false));
    }

    @Override
    public Operand condition(Operand operand, String construct) {
        if (!conversions.isImplicit(operand.type(), SqlType.BOOLEAN)) {
            throw ErrorCode.TYPE_MISMATCH.exception(construct + " needs a boolean, not " + operand.type());
        }
        return conversions.convert(operand, SqlType.BOOLEAN);
    }

    @Override
    public Expr output(Operand operand) {
        Operand typed = conversions.convert(operand, Conversions.settled(operand.type()));
        Expr value = typed.expr();
        if (Conversions.same(value.type(), typed.type())) {
            return value;
        }
        Routine.OnValues unchanged = arguments -> arguments[0];
        Routine relabel = new Routine("relabel", List.of(Conversions.bare(value.type())), typed.type(), unchanged);
        return new Expr.Call(relabel, List.of(value));
    }

    @Override
    public Operand column(Operand result) {
        Collation collation = schema.defaultCollation().equals(result.collation()) ? null : result.collation();
        Operand.Derivation derivation = collation == null ? Operand.Derivation.DEFAULT : Operand.Derivation.COLUMN;
        return new Operand(result.expr(), result.type(), collation, derivation, true);
    }

    @Override
    public Expr isNull(Operand operand) {
        SqlType type = operand.type();
        boolean mayBeComposite = type.kind() == TypeKind.OTHER
                && !type.name().endsWith("[]")
                && !SCALAR_EXTENSIONS.contains(type.name().substring(type.name().indexOf('.') + 1))
                && (schema.types().containsValue(type)
                        || PostgresTypeNames.resolve(type.name(), schema).isEmpty());
        if (mayBeComposite) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "the query tests type " + type + " for NULL, and for a composite type that tests each field");
        }
        return new Expr.Test(Expr.Test.Kind.IS_NULL, output(operand));
    }

    @Override
    public List<Operand> unify(List<Operand> alternatives, String construct) {
        return conversions.unify(alternatives, construct);
    }

    @Override
    public Expr compare(ComparisonOperator operator, Operand left, Operand right) {
        if (operator == ComparisonOperator.NOT_DISTINCT && (isNullLiteral(left) || isNullLiteral(right))) {
            return new Expr.Test(Expr.Test.Kind.IS_NULL, output(isNullLiteral(left) ? right : left));
        }
        return comparisons.compare(operator, left, right);
    }

    @Override
    public void requireOrder(Operand value) {
        Conversions.requireModelled(
                value.kind() == TypeKind.ARRAY ? value.type().elementType() : value.type());
        if (PostgresOrderings.of(value.type()).isEmpty()) {
            throw ErrorCode.TYPE_MISMATCH.exception(
                    "values of type " + value.type() + " cannot be sorted. Cast them to jsonb or text");
        }
        collations.of(List.of(value));
    }

    @Override
    public Ordering order(Operand value) {
        return comparisons.ordering(ComparisonOperator.LESS, Conversions.bare(value.type()), List.of(value));
    }

    @Override
    public Expr rowCount(Operand count, String clause) {
        if (count.kind() != TypeKind.UNKNOWN && Conversions.category(count.type()) != Conversions.Category.NUMBER) {
            Conversions.requireModelled(count.type());
            throw ErrorCode.TYPE_MISMATCH.exception(clause + " needs a number, not " + count.type());
        }
        if (count.kind().isInteger()
                && count.expr() instanceof Expr.Constant literal
                && literal.value() instanceof Number number) {
            return new Expr.Constant(number.longValue(), SqlType.BIGINT, false);
        }
        return stored(count, SqlType.BIGINT);
    }

    private static boolean isNullLiteral(Operand operand) {
        return operand.kind() == TypeKind.UNKNOWN
                && operand.expr() instanceof Expr.Constant constant
                && constant.value() == null;
    }

    @Override
    public List<Expr> in(Operand value, List<Operand> list) {
        return comparisons.in(value, list);
    }

    @Override
    public Expr quantified(String operator, boolean all, Operand value, Operand array) {
        return switch (operator) {
            case "like", "~~" -> likes.quantified(false, all, value, array);
            case "ilike", "~~*" -> likes.quantified(true, all, value, array);
            default ->
                comparisons.quantified(
                        ComparisonOperator.ofSymbol(operator)
                                .orElseThrow(() -> ErrorCode.NEEDS_REREAD.exception(
                                        "the query uses ANY or ALL with the operator " + operator)),
                        all,
                        value,
                        array);
        };
    }

    @Override
    public Operand operator(String operator, List<Operand> operands) {
        return switch (operands.size() > 1 ? operator : "") {
            case "like", "~~" -> likes.like(false, operands);
            case "ilike", "~~*" -> likes.like(true, operands);
            case "!~~", "!~~*" ->
                Operand.of(
                        new Expr.Test(
                                Expr.Test.Kind.NOT,
                                likes.like(operator.endsWith("*"), operands).expr()),
                        operands);
            default -> calls.operator(operator, operands);
        };
    }

    @Override
    public Operand function(String name, List<Operand> arguments) {
        // date(x), like text(x), is a cast.
        boolean cast = arguments.size() == 1 && (name.equals("date") || name.equals("text"));
        return cast ? cast(arguments.get(0), name) : calls.function(name, arguments);
    }

    @Override
    public boolean mayTakeRow(String name) {
        return ROW_FUNCTIONS.contains(name) || schema.usersFunctions().contains(name);
    }

    /** Every table is a type too, and the catalog lists none of the server's own. */
    private RowcastException unresolved(String writtenType) {
        String name = syntax.catalogName(writtenType);
        boolean mayExist = name.equals("unknown")
                || name.startsWith("pg_")
                || syntax.tokens(writtenType).get(0).is("information_schema")
                || schema.tables().keySet().stream()
                        .anyMatch(table -> table.name().equals(name));
        return mayExist
                ? ErrorCode.NEEDS_REREAD.exception(
                        "the query casts to " + Token.excerpt(writtenType) + ", a type that the engine does not model")
                : ErrorCode.TYPE_MISMATCH.exception("there is no type " + Token.excerpt(writtenType));
    }

    @Override
    public SqlType type(String written) {
        SqlType type = PostgresTypeNames.resolve(written, schema).orElseThrow(() -> unresolved(written));
        SqlType base = type.kind() == TypeKind.ARRAY ? type.elementType() : type;
        String name = syntax.catalogName(written);
        boolean domain = schema.types().entrySet().stream()
                .anyMatch(entry -> entry.getKey().name().equals(name)
                        && (entry.getValue().equals(type) || entry.getValue().equals(base))
                        && !("." + base.name()).endsWith("." + name));
        if (domain) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "the query casts to the domain " + name + ", whose constraints the engine cannot check");
        }
        return type;
    }

    @Override
    public Operand cast(Operand operand, String writtenType) {
        Matcher field = INTERVAL_FIELD.matcher(writtenType);
        if (field.matches()
                && operand.expr() instanceof Expr.Constant literal
                && operand.kind() == TypeKind.UNKNOWN
                && literal.value() instanceof String count
                && WHOLE_NUMBER.matcher(count).matches()) {
            Object value = conversions.parse(SqlType.INTERVAL, count + " " + field.group(1));
            return Operand.of(new Expr.Constant(value, SqlType.INTERVAL, true));
        }
        return conversions.convert(operand, type(writtenType));
    }

    /** An assignment differs from a cast only in raising an error where the cast would cut a text. */
    @Override
    public Expr stored(Operand operand, SqlType column) {
        Conversions.requireModelled(column);
        return output(conversions.convert(operand, column));
    }

    @Override
    public Operand collate(Operand operand, String collation) {
        return collations.collate(operand, collation);
    }

    @Override
    public Operand array(List<Operand> elements, @Nullable SqlType castTo) {
        return calls.arrays().construct(elements, castTo);
    }

    @Override
    public Operand subscript(Operand array, List<Operand> subscripts) {
        return calls.arrays().subscript(array, subscripts);
    }
}
