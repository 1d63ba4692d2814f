package io.rowcast.internal.dialect.sqlite.typing;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.AggregateRules;
import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.dialect.common.Ascii;
import io.rowcast.internal.dialect.sqlite.function.Functions;
import io.rowcast.internal.dialect.sqlite.value.Affinity;
import io.rowcast.internal.dialect.sqlite.value.Literals;
import io.rowcast.internal.dialect.sqlite.value.Numbers;
import io.rowcast.internal.dialect.sqlite.value.SqliteValues;
import io.rowcast.internal.dialect.sqlite.value.Texts;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Any operator takes any value, so nothing here is refused for its type. */
public final class SqliteExpressions implements ExpressionRules {

    private static final Routine TRUTH = Functions.routine("truth", 1, SqlType.BOOLEAN, x -> Numbers.real(x[0]) != 0);

    private final SqliteSyntax syntax = new SqliteSyntax();
    private final Texts texts;
    private final Comparisons comparisons;
    private final Calls calls;
    private final SqliteAggregates aggregates;

    public SqliteExpressions(DatabaseSchema schema) {
        this.texts = Texts.in(schema);
        this.comparisons = new Comparisons(texts);
        this.calls = new Calls(schema, comparisons);
        this.aggregates = new SqliteAggregates(calls);
    }

    static Operand truthOf(Operand operand) {
        return operand.kind() == TypeKind.BOOLEAN ? operand : Operands.call(TRUTH, List.of(operand));
    }

    @Override
    public SyntaxRules syntax() {
        return syntax;
    }

    @Override
    public AggregateRules aggregates() {
        return aggregates;
    }

    /** Blobs come here too. A small integer stays an {@code Integer} until it is used, as it may be a position. */
    @Override
    public Operand number(String text) {
        boolean negative = text.startsWith("-");
        String digits = Ascii.lower(text.substring(negative ? 1 : 0));
        if (digits.startsWith("x")) {
            Operand blob = Operands.constant(Literals.read(digits));
            return negative ? operator("-", List.of(blob)) : blob;
        }
        Object value = digits.startsWith("0x") ? hexadecimal(digits, negative) : Numbers.ifWellFormed(text);
        if (value instanceof String) {
            throw ErrorCode.INVALID_SQL.exception(Token.excerpt(text) + " is not a number to SQLite");
        }
        return value instanceof Long whole && whole == whole.intValue()
                ? Operand.of(new Expr.Constant(whole.intValue(), SqlType.INTEGER, false))
                : Operands.constant(value);
    }

    private static Object hexadecimal(String digits, boolean negative) {
        BigInteger bits = new BigInteger(digits.substring(2), 16);
        if (bits.bitLength() > Long.SIZE || (negative && bits.longValue() == Long.MIN_VALUE)) {
            throw ErrorCode.INVALID_SQL.exception("the hexadecimal literal " + Token.excerpt(digits) + " is too big");
        }
        return negative ? -bits.longValue() : bits.longValue();
    }

    @Override
    public Operand condition(Operand operand, String construct) {
        return truthOf(operand);
    }

    @Override
    public Expr output(Operand operand) {
        return Operands.value(operand).expr();
    }

    @Override
    public Operand column(Operand result) {
        if (Operands.hasCollate(result.expr())) {
            throw ErrorCode.NEEDS_REREAD.exception("a column of a subquery has a COLLATE clause");
        }
        return new Operand(result.expr(), result.type(), result.type().collation(), Operand.Derivation.COLUMN, true);
    }

    @Override
    public List<Operand> unify(List<Operand> alternatives, String construct) {
        if (!construct.equals("USING")) {
            return Operands.values(alternatives).stream()
                    .map(value -> value.relabelled(SqliteValues.ANY))
                    .toList();
        }
        if (alternatives.stream().map(side -> side.type().name()).distinct().count() > 1) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "the query joins columns of different affinities with USING. Write ON");
        }
        return alternatives;
    }

    @Override
    public Expr isNull(Operand operand) {
        return new Expr.Test(Expr.Test.Kind.IS_NULL, output(operand));
    }

    /** However IS TRUE is spelled, it tests the truth and does not compare with 1. */
    @Override
    public Expr compare(ComparisonOperator operator, Operand left, Operand right) {
        if (operator == ComparisonOperator.NOT_DISTINCT
                && right.expr() instanceof Expr.Constant literal
                && literal.value() instanceof Boolean sought) {
            Expr truth = truthOf(left).expr();
            return new Expr.Test(Expr.Test.Kind.IS_TRUE, sought ? truth : new Expr.Test(Expr.Test.Kind.NOT, truth));
        }
        return comparisons.compare(operator, left, right);
    }

    @Override
    public void requireOrder(Operand value) {}

    @Override
    public Ordering order(Operand value) {
        return Operands.ordering(List.of(value));
    }

    /** A negative count is as if the clause were not there, and NULL is an error. */
    @Override
    public Expr rowCount(Operand count, String clause) {
        Expr value = output(count);
        if (value instanceof Expr.Constant literal && literal.value() instanceof Long rows) {
            return new Expr.Constant(rows < 0 ? null : rows, SqlType.BIGINT, false);
        }
        Routine.NullAware body = x -> {
            if (x[0] == null || !(Affinity.INTEGER.stored(x[0], texts) instanceof Long rows)) {
                throw new EvaluationException(clause + " must be an integer");
            }
            return rows < 0 ? null : rows;
        };
        return new Expr.Call(new Routine(clause, List.of(SqliteValues.ANY), SqlType.BIGINT, body), List.of(value));
    }

    @Override
    public List<Expr> in(Operand value, List<Operand> list) {
        return comparisons.in(value, list);
    }

    @Override
    public Expr quantified(String operator, boolean all, Operand value, Operand array) {
        if (!operator.equals(all ? "<>" : "=")) {
            throw Operands.misplacedList();
        }
        Expr found = comparisons.inList(value, array);
        return all ? new Expr.Test(Expr.Test.Kind.NOT, found) : found;
    }

    @Override
    public Operand operator(String operator, List<Operand> operands) {
        return calls.operator(operator, operands);
    }

    @Override
    public Operand function(String name, List<Operand> arguments) {
        return calls.function(name, arguments);
    }

    @Override
    public boolean mayTakeRow(String name) {
        return false;
    }

    @Override
    public SqlType type(String written) {
        return Affinity.declared(written).type();
    }

    @Override
    public Operand cast(Operand operand, String writtenType) {
        Affinity affinity = Affinity.declared(writtenType);
        return Operands.through("cast", affinity, operand, value -> affinity.cast(value, texts));
    }

    @Override
    public Expr stored(Operand operand, SqlType column) {
        Affinity affinity = Affinity.of(column);
        return Operands.through("store", affinity, operand, value -> affinity.stored(value, texts))
                .expr();
    }

    @Override
    public Operand collate(Operand operand, String collation) {
        if (operand.expr() instanceof Expr.Constant literal && literal.value() instanceof Boolean) {
            throw ErrorCode.NEEDS_REREAD.exception("the query has a COLLATE clause after TRUE or FALSE");
        }
        return Operands.collated(operand, collation);
    }

    @Override
    public Operand array(List<Operand> elements, @Nullable SqlType castTo) {
        throw Operands.misplacedList();
    }

    @Override
    public Operand subscript(Operand array, List<Operand> subscripts) {
        throw Operands.misplacedList();
    }
}
