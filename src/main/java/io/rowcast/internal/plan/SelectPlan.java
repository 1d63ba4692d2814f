package io.rowcast.internal.plan;

import io.rowcast.internal.catalog.ColumnDefinition;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.type.Collation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query on one table, with its virtual tables resolved: a filter, then windows if it has any, a projection, and
 * groups if it has any.
 *
 * @param filter a boolean over the table's row; {@link Expr#TRUE} without a WHERE clause
 * @param outputs the result's columns or, with a grouping, what it takes: its keys, then its aggregates' inputs
 * @param wildcard whether the select list is a lone {@code *} on the table itself
 * @param order that of its snapshots
 */
public record SelectPlan(
        TableDefinition table,
        Expr filter,
        @Nullable WindowPlan window,
        List<Output> outputs,
        boolean wildcard,
        @Nullable Grouping grouping,
        Order order)
        implements QueryPlan {

    public SelectPlan {
        outputs = List.copyOf(outputs);
    }

    /** A filter and a projection alone. */
    public SelectPlan(TableDefinition table, Expr filter, List<Output> outputs, boolean wildcard) {
        this(table, filter, null, outputs, wildcard, null, Order.NONE);
    }

    public SelectPlan where(Expr newFilter) {
        return new SelectPlan(table, newFilter, window, outputs, wildcard, grouping, order);
    }

    public SelectPlan orderedBy(Order newOrder) {
        return new SelectPlan(table, filter, window, outputs, wildcard, grouping, newOrder);
    }

    /** What tells plain rows apart: the primary key, and the start of the window. Empty without a primary key. */
    public List<Output> key() {
        List<Output> key = new ArrayList<>();
        if (grouping == null) {
            for (int position : table.key()) {
                ColumnDefinition column = table.columns().get(position);
                key.add(new Output(column.label(), new Expr.ColumnRef(position, column.type())));
            }
        }
        if (window != null && !key.isEmpty()) {
            key.add(new Output(WindowPlan.START, window.start(table)));
        }
        return key;
    }

    /** The outputs, then the key's columns that are not among them. */
    public List<Expr> cells() {
        List<Expr> cells = new ArrayList<>(outputs.stream().map(Output::value).toList());
        for (Output part : key()) {
            if (positionOf(columnOf(part), cells) < 0) {
                cells.add(part.value());
            }
        }
        return cells;
    }

    /** Where each column of the {@link #key} is among the {@link #cells}. */
    public List<Integer> keyPositions() {
        List<Expr> cells = cells();
        return key().stream().map(part -> positionOf(columnOf(part), cells)).toList();
    }

    private static int columnOf(Output key) {
        return ((Expr.ColumnRef) key.value()).position();
    }

    /** The first of some expressions that is just this cell of their row; else -1. */
    public static int positionOf(int column, List<Expr> cells) {
        for (int i = 0; i < cells.size(); i++) {
            if (cells.get(i) instanceof Expr.ColumnRef cell && cell.position() == column) {
                return i;
            }
        }
        return -1;
    }

    /**
     * An ORDER BY without a limit.
     *
     * @param items over a group's row if the plan has a grouping, and else over the table's row and its window
     * @param ofCells the same order over a result's row; empty if that lacks a value, or only the database can sort one
     */
    public record Order(List<Item> items, List<Relation.Top.Sort> ofCells) {

        public static final Order NONE = new Order(List.of(), List.of());

        /** One value. Its collation is null if it is the database's default. */
        public record Item(Expr value, @Nullable Collation collation, boolean descending, boolean nullsFirst) {}

        /** Whether the engine can sort the result's rows. */
        public boolean isOfCells() {
            return ofCells.size() == items.size();
        }
    }

    /** A result column, under the name that the database would give it. */
    public record Output(String name, Expr value) {}
}
