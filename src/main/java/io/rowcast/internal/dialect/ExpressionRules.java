package io.rowcast.internal.dialect;

import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a database types its operators, functions and casts. Thread-safe. Each method refuses with a {@link
 * RowcastException} what the database would refuse, and what the engine cannot reproduce.
 */
public interface ExpressionRules {

    SyntaxRules syntax();

    AggregateRules aggregates();

    /** A numeric literal, with its sign. */
    Operand number(String text);

    /** The operand as a boolean. The construct, such as WHERE, is named in the error. */
    Operand condition(Operand operand, String construct);

    /** The operand as a result, with a type of its own. */
    Expr output(Operand operand);

    /** A subquery's result, which has a type of its own, as the query around it sees it. */
    Operand column(Operand result);

    /** Converts alternatives, such as the results of a CASE with the ELSE first, to one type. */
    List<Operand> unify(List<Operand> alternatives, String construct);

    Expr isNull(Operand operand);

    Expr compare(ComparisonOperator operator, Operand left, Operand right);

    /** Refuses a BETWEEN that the database does not take for two comparisons. */
    default void checkBetween(Operand value, Operand low, Operand high) {}

    /** Refuses a value, which has a type of its own, if the database cannot sort it or may not be able to. */
    void requireOrder(Operand value);

    /** How ORDER BY sorts such a value. */
    Ordering order(Operand value);

    /** The operand of a LIMIT or OFFSET, as a bigint. */
    Expr rowCount(Operand count, String clause);

    /** Conditions whose OR is {@code value IN (list)}. */
    List<Expr> in(Operand value, List<Operand> list);

    /** {@code value operator ANY (array)}, or ALL. The operator is as in {@link Syntax.Kind#OPERATOR}. */
    Expr quantified(String operator, boolean all, Operand value, Operand array);

    /** An operator other than the comparisons, as in {@link Syntax.Kind#OPERATOR}. */
    Operand operator(String operator, List<Operand> operands);

    Operand function(String name, List<Operand> arguments);

    /** Whether {@code t.name} may call a function on the whole row, where there is no such column. */
    boolean mayTakeRow(String name);

    /** The type that a cast names. */
    SqlType type(String written);

    Operand cast(Operand operand, String writtenType);

    /** The operand as a column of this type stores it, given that the database accepted it. */
    Expr stored(Operand operand, SqlType column);

    Operand collate(Operand operand, String collation);

    /** An array constructor, and the array type to which it is cast, if it is. */
    Operand array(List<Operand> elements, @Nullable SqlType castTo);

    Operand subscript(Operand array, List<Operand> subscripts);
}
