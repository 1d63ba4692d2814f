package io.rowcast.internal.sql.bind;

import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.type.SqlType;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** What all the SELECTs of one query share while they are typed. */
public final class Binding {

    public final ExpressionRules rules;

    /** One for each index that the placeholders give. */
    final List<SqlType> bindTypes;

    /** Gives one result for the indexes of binds that count as the same. */
    public final IntUnaryOperator bindOf;

    /** Is charged for each use of a computed column. */
    final PlanSize expansion = new PlanSize();

    /** Is charged for each condition. */
    final PlanSize conditions = new PlanSize();

    private int cells;

    public Binding(ExpressionRules rules, List<SqlType> bindTypes, IntUnaryOperator bindOf) {
        this.rules = rules;
        this.bindTypes = bindTypes;
        this.bindOf = bindOf;
    }

    /**
     * The first of some consecutive numbers that no cell has yet. In a query on one table, those of its columns and its
     * window are their positions in a row.
     */
    public int newCells(int count) {
        cells += count;
        return cells - count;
    }
}
