package io.rowcast.internal.sql.bind;

import io.rowcast.RowcastException;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Relation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/** Turns one EXISTS or IN into a join. The subquery's conditions on the rows around it become the join's. */
public final class SemiJoin {

    private final Binding binding;
    private final List<Operand> sought;
    private final List<Conjunct> on = new ArrayList<>();
    private Step subquery;
    private List<Operand> found;

    /** @param sought what IN looks for; empty for EXISTS */
    SemiJoin(Binding binding, Rows rows, List<Operand> sought) {
        this.binding = binding;
        this.sought = sought;
        this.subquery = rows.step();
        this.found = sought.isEmpty()
                ? List.of()
                : rows.columns().stream().map(Cell::value).toList();
        if (found.size() != sought.size()) {
            throw ErrorCode.INVALID_SQL.exception(
                    "IN looks for " + sought.size() + " values in a subquery of " + found.size() + " columns");
        }
        found.forEach(column -> binding.expansion.count(column.expr()));
    }

    Step of(Step rows, boolean negated) {
        dropWhatChangesNothing();
        if (negated && !(neverNull(sought, rows) && neverNull(found, subquery))) {
            throw ErrorCode.NEEDS_REREAD.exception("the query has NOT IN with a subquery, and a value on either side"
                    + " may be NULL. Write NOT EXISTS, or rule NULL out with IS NOT NULL");
        }
        if (!sought.isEmpty()) {
            Expr equal = new RowComparisons(binding.rules).compare(ComparisonOperator.EQUAL, sought, found);
            on.addAll(Conjunct.of(equal, null, binding));
        }
        Step own = uncorrelated(subquery, subquery.cells());
        BitSet cells = rows.cells();
        cells.or(own.cells());
        if (!on.stream().allMatch(conjunct -> conjunct.readsOnly(cells))) {
            throw outOfReach();
        }
        return new Step.Join(negated ? Relation.Join.Kind.ANTI : Relation.Join.Kind.SEMI, rows, own, on);
    }

    public static RowcastException outOfReach() {
        return ErrorCode.NEEDS_REREAD.exception(
                "a subquery reads a column of a query around it from where the engine cannot"
                        + " join them: under its own grouping or LIMIT, from two levels down, or from the ON of an outer join");
    }

    private void dropWhatChangesNothing() {
        if (sought.isEmpty()
                && subquery instanceof Step.Top top
                && top.offset() == null
                && top.writtenLimit().orElse(0) > 0) {
            subquery = top.input();
        }
        if (subquery instanceof Step.Grouped grouped && grouped.distinct()) {
            Map<Integer, Expr> keys = grouped.groups().keyValues();
            found = found.stream()
                    .map(column -> column.withExpr(CellRefs.expand(column.expr(), keys, binding.expansion)))
                    .toList();
            subquery = grouped.input();
        }
    }

    private static boolean neverNull(List<Operand> values, Step rows) {
        return values.stream().allMatch(value -> Nulls.neverIn(value.expr(), rows));
    }

    /** Any use of the outer rows that this leaves behind is refused when the cells are laid out. */
    private Step uncorrelated(Step step, BitSet own) {
        if (step instanceof Step.Where where) {
            return uncorrelated(where.input(), own).where(local(where.conjuncts(), own));
        }
        if (!(step instanceof Step.Join join)) {
            return step;
        }
        Step left = uncorrelated(join.left(), own);
        return join.kind() == Relation.Join.Kind.INNER
                ? new Step.Join(join.kind(), left, uncorrelated(join.right(), own), local(join.on(), own))
                : new Step.Join(join.kind(), left, join.right(), join.on());
    }

    private List<Conjunct> local(List<Conjunct> conjuncts, BitSet own) {
        List<Conjunct> local = new ArrayList<>(conjuncts);
        on.addAll(Lists.take(local, conjunct -> !conjunct.readsOnly(own)));
        return local;
    }
}
