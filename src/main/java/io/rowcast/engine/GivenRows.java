package io.rowcast.engine;

import io.rowcast.RowcastException;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.result.RowKey;
import io.rowcast.internal.type.Ordering;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The complete rows of some tables at one position, which answer reads in place of a database. */
final class GivenRows {

    private final Fence fence;
    private final Map<Table, List<RowChange>> rows;

    /** Refuses rows that no table could hold. */
    GivenRows(Catalog catalog, String position, Map<Table, List<RowChange>> rows) {
        this.fence = Fence.at(position);
        this.rows = rows;
        rows.forEach((table, inserts) -> check(catalog, table, inserts));
    }

    void requireAllOf(List<Table> tables) {
        for (Table table : tables) {
            if (!rows.containsKey(table)) {
                throw ErrorCode.INVALID_VALUE.exception(
                        "the query reads " + table + ", whose rows are not given. Give an empty list if it has none");
            }
        }
    }

    /** Answers the wanted reads of these tables. The others are wanted again afterwards. */
    void answer(SubscriptionEngine engine, ResultListener listener) {
        // Closing one of these has it asked for again.
        List<Read> unanswered = new ArrayList<>();
        for (Read read = engine.nextRead(); read != null; read = engine.nextRead()) {
            if (install((FencedRead) read, listener)) {
                read.close();
            } else {
                unanswered.add(read);
            }
        }
        unanswered.forEach(Read::close);
    }

    private boolean install(FencedRead read, ResultListener listener) {
        Table table = read.table();
        List<RowChange> inserts = table == null ? null : rows.get(table);
        if (inserts == null) {
            read.giveUp();
            return false;
        }
        read.beginAtLastCommit(fence);
        try {
            inserts.forEach(insert -> read.addTableRow(cellsOf(insert)));
        } catch (RowcastException refusal) {
            read.fail(refusal.code(), refusal.detail(), listener);
            return false;
        }
        return read.install(listener);
    }

    private static void check(Catalog catalog, Table table, List<RowChange> inserts) {
        catalog.requireOwn(table);
        List<Integer> key = table.definition().key();
        List<UnaryOperator<Object>> identities = key.stream()
                .map(position -> identityOf(catalog, table, position))
                .toList();
        Map<RowKey, Integer> numbers = new HashMap<>();
        int number = 0;
        for (RowChange insert : inserts) {
            number++;
            if (insert.table() != table
                    || insert.delta().removed() != null
                    || insert.delta().isReset()) {
                throw refusal(table, number, "must be an INSERT of that table, but is " + insert);
            }
            if (!insert.delta().isCertain()) {
                throw refusal(table, number, "lacks a cell");
            }
            @Nullable Object[] identity = new Object[key.size()];
            for (int i = 0; i < identity.length; i++) {
                Object cell = cellsOf(insert)[key.get(i)];
                if (cell == null) {
                    throw refusal(table, number, "has NULL in its key");
                }
                identity[i] = identities.get(i).apply(cell);
            }
            Integer other = key.isEmpty() ? null : numbers.put(new RowKey(identity), number);
            if (other != null) {
                throw refusal(table, number, "has the key of row " + other);
            }
        }
    }

    /** Makes keys alike that are equal but print differently, as 1.0 and 1.00 do. */
    private static UnaryOperator<Object> identityOf(Catalog catalog, Table table, int position) {
        Operand column = Operand.column(
                position, table.definition().columns().get(position).type());
        try {
            Ordering equality = catalog.dialect()
                    .expressions(catalog.schema())
                    .aggregates()
                    .key(column)
                    .equality();
            return equality == null ? UnaryOperator.identity() : equality::equalityKey;
        } catch (RowcastException notComparable) {
            return UnaryOperator.identity();
        }
    }

    private static @Nullable Object[] cellsOf(RowChange insert) {
        return Objects.requireNonNull(insert.delta().added());
    }

    private static RowcastException refusal(Table table, int number, String fault) {
        return ErrorCode.INVALID_VALUE.exception("row " + number + " of " + table + " " + fault);
    }
}
