package io.rowcast.engine;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs transactions on {@code sample}, and records their row images as a change source would. */
final class SampleWriter {

    private static final int IDS = 12;

    /** One row change, as text. A truncation has neither image. */
    record Write(
            @Nullable List<@Nullable String> before,
            @Nullable List<@Nullable String> after) {

        RowChange on(Table table) {
            if (after == null) {
                return before == null ? table.truncate() : table.delete(before.toArray());
            }
            return before == null ? table.insert(after.toArray()) : table.update(before.toArray(), after.toArray());
        }
    }

    private final SampleDatabase database;
    private final List<Write> writes = new ArrayList<>();

    SampleWriter(SampleDatabase database) {
        this.database = database;
    }

    /** Inserts rows in which each column goes through its values. */
    List<Write> insertInTurn(int count) throws SQLException {
        writes.clear();
        for (int id = 0; id < count; id++) {
            int turn = id;
            insert(id, column -> column.value(turn));
        }
        return List.copyOf(writes);
    }

    /** There are few ids, so a transaction often touches a row several times. */
    List<Write> randomTransaction(Random random) throws SQLException {
        writes.clear();
        database.execute("begin");
        for (int statements = 1 + random.nextInt(10); statements > 0; statements--) {
            int id = random.nextInt(IDS);
            int other = random.nextInt(IDS);
            int choice = random.nextInt(25);
            Set<Integer> present = database.rows("select id from sample").keySet();
            if (choice == 0) {
                database.execute("truncate sample");
                writes.add(new Write(null, null));
            } else if (!present.contains(id)) {
                insert(id, column -> column.anyValue(random));
            } else if (choice < 5) {
                database.rows("delete from sample where id = " + id + " returning *")
                        .forEach((key, row) -> writes.add(new Write(row, null)));
            } else if (choice < 10 && !present.contains(other)) {
                update("id = " + other, "id = " + id);
            } else {
                update(assignments(random), choice < 22 ? "id = " + id : "id >= " + id);
            }
        }
        database.execute("commit");
        return List.copyOf(writes);
    }

    private static String assignments(Random random) {
        int share = 1 + random.nextInt(8);
        return Arrays.stream(SampleColumn.values())
                .filter(column -> random.nextInt(share) == 0)
                .map(column -> ", " + column.sqlName() + " = " + SampleColumn.quote(column.anyValue(random)))
                .collect(Collectors.joining("", "id = id", ""));
    }

    private void insert(int id, Function<SampleColumn, @Nullable String> value) throws SQLException {
        String sql = Arrays.stream(SampleColumn.values())
                .map(column -> SampleColumn.quote(value.apply(column)))
                .collect(Collectors.joining(", ", "insert into sample values (" + id + ", ", ") returning *"));
        database.rows(sql).forEach((key, row) -> writes.add(new Write(null, row)));
    }

    private void update(String assignments, String condition) throws SQLException {
        Iterator<List<@Nullable String>> before = database.rows("select * from sample where " + condition)
                .values()
                .iterator();
        database.rows("update sample set " + assignments + " where " + condition + " returning *")
                .forEach((key, row) -> writes.add(new Write(before.next(), row)));
    }
}
