package io.rowcast.internal.sql.bind;

import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.WindowPlan;
import io.rowcast.internal.plan.Windows;
import io.rowcast.internal.syntax.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a FROM item or a query gives.
 *
 * @param columns over the cells of the step
 * @param order in which the rows come, as far as an ORDER BY has said
 * @param depth the most SELECTs that lie between a table and these rows
 */
public record Rows(Step step, List<Cell> columns, List<Sort> order, int depth) {

    static Rows of(Step.Table table) {
        return new Rows(table, table.columns(), List.of(), 0);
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
        return new Rows(step, newColumns, order, depth);
    }

    /** @param time the column's value as a timestamp or timestamptz */
    Rows windowed(Cell column, Expr time, Windows windows, Binding binding, Dialect dialect) {
        Step.Window window = new Step.Window(
                step, column, new WindowPlan(time, windows, Expr.Constant.TRUE), binding.newCells(2), depth);
        List<Cell> bounds = Stream.of(window.start(), window.end())
                .map(bound -> bound.named(dialect.storedName(bound.name())))
                .toList();
        return new Rows(window, Lists.concat(columns, bounds), List.of(), depth);
    }
}
