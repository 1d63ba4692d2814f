package io.rowcast.spring.stored;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.springframework.jdbc.core.JdbcTemplate;

/** Writes all that is delivered into the database, so that what a later release delivers can be held against it. */
record Consumers(JdbcTemplate jdbc) {

    void take(ChangeBatch<Row> batch) {
        batch.changes().forEach(change -> take(change, batch.sequence()));
    }

    void take(Change<Row> change, long sequence) {
        jdbc.update(
                "insert into delivered (subscription, sequence, kind, key, line, previous) values (?, ?, ?, ?, ?, ?)",
                change.subscription(),
                sequence,
                change.kind().name(),
                text(change.key()),
                text(change.row()),
                text(change.previous()));
    }

    /** Each change's kind and row: {@code INSERTED [1, red]}. */
    List<String> history(String id) {
        return jdbc.queryForList(
                "select concat_ws(' ', kind, line) from delivered where subscription = ? order by n", String.class, id);
    }

    /** The rows by their keys. Every change must have fitted those before it, and no batch been skipped. */
    Map<String, String> result(String id) {
        Map<String, String> rows = new HashMap<>();
        long[] last = {0};
        jdbc.query(
                "select * from delivered where subscription = ? order by n",
                change -> {
                    String key = change.getString("key");
                    String line = change.getString("line");
                    assertThat(change.getLong("sequence")).as(id).isBetween(last[0], last[0] + 1);
                    last[0] = change.getLong("sequence");
                    switch (Change.Kind.valueOf(change.getString("kind"))) {
                        case RESET -> rows.clear();
                        case DELETED -> assertThat(rows.remove(key)).as(id).isEqualTo(line);
                        default -> assertThat(rows.put(key, line)).as(id).isEqualTo(change.getString("previous"));
                    }
                },
                id);
        return rows;
    }

    private static String text(Row row) {
        return row == null
                ? null
                : Arrays.deepToString(IntStream.range(0, row.columns().size())
                        .mapToObj(row::get)
                        .toArray());
    }
}
