package io.rowcast.internal.sql.layout;

import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Relation;
import io.rowcast.internal.sql.bind.Cell;
import io.rowcast.internal.sql.bind.Step;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the grouping values that add nothing to a grouped primary key: its table's other columns, and those of the tables
 * that it refers to. Without them in the key, a change to such a column is an update of the group.
 */
final class DecidedCells {

    private final List<Step.Table> tables = new ArrayList<>();
    private final List<Step.Join> joins = new ArrayList<>();
    private final BitSet decided = new BitSet();

    private DecidedCells(Step input) {
        collect(input);
    }

    /** Those of the values that the others decide, in any one state of the tables. */
    static Set<Expr> among(List<Expr> values, Step input) {
        DecidedCells cells = new DecidedCells(input);
        Set<Expr> deciding = new HashSet<>();
        for (Step.Table table : cells.tables) {
            List<Expr> key = keyOf(table);
            if (!key.isEmpty() && values.containsAll(key) && !cells.decided.get(table.first())) {
                deciding.addAll(key);
                cells.decide(table);
            }
        }
        Set<Expr> rest = new HashSet<>(values);
        rest.removeIf(value -> deciding.contains(value) || !cells.isDecided(value));
        return rest;
    }

    private void collect(Step step) {
        if (step instanceof Step.Table table) {
            tables.add(table);
        } else if (step instanceof Step.Join join && join.kind().pairs()) {
            joins.add(join);
            join.inputs().forEach(this::collect);
        } else if (!(step instanceof Step.Grouped)) {
            collect(step.inputs().get(0));
        }
    }

    private void decide(Step.Table table) {
        table.added().forEach(decided::set);
        for (Step.Table other : tables) {
            if (!decided.get(other.first()) && joins.stream().anyMatch(join -> ties(join, other))) {
                decide(other);
            }
        }
    }

    private boolean isDecided(Expr value) {
        return value instanceof Expr.ColumnRef cell && decided.get(cell.position());
    }

    /** Whether the join leaves the table at most one row, given the cells that are decided. */
    private boolean ties(Step.Join join, Step.Table table) {
        BitSet own = table.cells();
        if (join.kind() == Relation.Join.Kind.LEFT) {
            // Whether there is a match at all must be decided too.
            BitSet known = table.cells();
            known.or(decided);
            if (!join.right().cells().equals(own)
                    || !join.on().stream().allMatch(conjunct -> conjunct.readsOnly(known))) {
                return false;
            }
        }
        List<Expr> tied = join.on().stream()
                .flatMap(conjunct -> Stream.ofNullable(conjunct.equality(decided, own)))
                .filter(equal -> isDecided(equal.left()))
                .map(Relation.Join.Equality::right)
                .toList();
        List<Expr> key = keyOf(table);
        return !key.isEmpty() && tied.containsAll(key);
    }

    private static List<Expr> keyOf(Step.Table table) {
        List<Cell> columns = table.columns();
        return table.definition().key().stream()
                .map(column -> columns.get(column).expr())
                .toList();
    }
}
