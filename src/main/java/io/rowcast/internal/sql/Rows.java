package io.rowcast.internal.sql;

import io.rowcast.internal.catalog.ColumnDefinition;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.WindowPlan;
import io.rowcast.internal.plan.Windows;
import io.rowcast.internal.syntax.Token;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a FROM item or a query gives, in terms of the one table that it reads.
 *
 * @param writtenName the stored parts of the table's name, as far as the query gives them
 * @param conditions on the table's rows and their windows
 * @param having conditions on the groups
 * @param columns over the table's row and its window, or else over the cells of the groups
 * @param depth how many SELECTs lie between the table and these rows
 */
record Rows(
        TableDefinition table,
        List<String> writtenName,
        List<Cell> conditions,
        @Nullable Window window,
        @Nullable Groups groups,
        List<Expr> having,
        List<Cell> columns,
        int depth) {

    static final String TABLE_ALIAS = "t";
    static final String WINDOW_ALIAS = "w";

    /**
     * A TUMBLE or HOP.
     *
     * @param time its column, which may be a date
     * @param plan without its filter
     * @param depth that of its input
     */
    record Window(Cell time, WindowPlan plan, Cell start, Cell end, int depth) {}

    static Rows of(TableDefinition table, List<String> writtenName) {
        List<Cell> columns = new ArrayList<>();
        for (ColumnDefinition column : table.columns()) {
            columns.add(Cell.stored(TABLE_ALIAS, column.name(), columns.size(), column.type()));
        }
        return new Rows(table, writtenName, List.of(), null, null, List.of(), columns, 0);
    }

    /** Gives the first columns the names of an alias's list. */
    Rows renamed(String alias, List<String> names) {
        if (names.size() > columns.size()) {
            throw ErrorCode.INVALID_SQL.exception(Token.excerpt(alias) + " has " + columns.size() + " columns, but "
                    + names.size() + " names are given for them");
        }
        List<Cell> renamed = new ArrayList<>(columns);
        for (int i = 0; i < names.size(); i++) {
            renamed.set(i, columns.get(i).named(names.get(i)));
        }
        return withColumns(renamed);
    }

    Rows withColumns(List<Cell> newColumns) {
        return new Rows(table, writtenName, conditions, window, groups, having, newColumns, depth);
    }

    /** @param time the column's value as a timestamp or timestamptz */
    Rows windowed(Cell column, Expr time, Windows windows) {
        WindowPlan plan = new WindowPlan(time, windows, Expr.TRUE);
        Cell start =
                Cell.stored(WINDOW_ALIAS, WindowPlan.START, plan.start(table).position(), plan.type());
        Cell end = Cell.stored(WINDOW_ALIAS, WindowPlan.END, plan.end(table).position(), plan.type());
        Window added = new Window(column, plan, start, end, depth);
        return new Rows(table, writtenName, conditions, added, groups, having, plus(plus(columns, start), end), depth);
    }

    Rows where(Cell condition) {
        return groups == null
                ? new Rows(table, writtenName, plus(conditions, condition), window, null, having, columns, depth)
                : new Rows(
                        table, writtenName, conditions, window, groups, plus(having, condition.expr()), columns, depth);
    }

    Rows grouped(Groups newGroups) {
        return new Rows(table, writtenName, conditions, window, newGroups, having, columns, depth);
    }

    Rows select(List<Cell> selected) {
        return new Rows(table, writtenName, conditions, window, groups, having, selected, depth + 1);
    }

    private static <T> List<T> plus(List<T> list, T last) {
        List<T> longer = new ArrayList<>(list);
        longer.add(last);
        return longer;
    }
}
