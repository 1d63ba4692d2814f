package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.internal.read.RereadPlan;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Queries as people write them, served by REREAD: after each write, the folded changes equal the database's answer. */
class FollowedQueriesTest implements ResultListener {

    /** For each table, the values that each column may take. The key's columns come first. */
    private static final List<String> TABLES = List.of(
            "customer | 1;2;3 | Ann;Bob | eu;us | (Oslo,1);(\"New York\",) | 1;2",
            "orders | 1;2;3;4 | 1;2;3 | NEW;PAID;PAID;SENT | 1;2.5;30 | 0;2 | 2024-01-01;2024-01-02;2024-02-01 | {a,b};{};{c,c}"
                    + " | {NEW};{PAID,SENT} | {};{\"k\":1};{\"k\":2,\"l\":null}",
            "line | 1;2;3 | 1;2 | 1;5",
            "payment | 1;2;3 | 1;2;3 | 1;2;3",
            "card | 1;2;3 | visa;amex",
            "cash | 1;2;3 | 1;2",
            "event | 1;2 | 2024-01-01;2024-01-05 | a;b",
            "log | a;b | 1;2",
            "\"Odd Things\" | " + "1".repeat(32) + ";" + "2".repeat(32) + ";" + "3".repeat(32)
                    + " | 1 day;-1 mon 2 sec;3 hours | 12:00+01;11:00Z;24:00Z | ::1;10.0.0.1/8 | 1.5;-2 | 101;0 | (1,2);(0,0)"
                    + " | empty;[1,3) | \\x;\\x00ff | NaN;-Infinity;0.1 | {\"a\" : 1};[] | a:1 b;c | {{1,2},{3,NULL}};[0:1]={1,2}");

    private final Random random = new Random(1);
    private final Map<String, Map<Row, Row>> held = new HashMap<>();

    @Test
    void everyQueryFollowsTheWrites() throws Exception {
        try (InspectedShop shop = new InspectedShop(ClientSqlTest.resource("followed-schema.sql"))) {
            SubscriptionEngine engine = new SubscriptionEngine(shop.catalog());
            Map<String, RereadPlan> plans = new HashMap<>();
            for (String line : SampleDatabase.lines("followed-queries.txt")) {
                Query query = query(line);
                Inspection inspection = shop.reader().inspect(query);
                engine.register(Request.of(line, query).withSnapshot().reread(inspection, "a test"));
                plans.put(line, inspection.plan());
                held.put(line, new HashMap<>());
            }
            Map<String, List<?>> answers = new HashMap<>();
            Map<String, Integer> changes = new HashMap<>();
            for (int step = 1; step <= 160; step++) {
                List<RowChange> written = write(shop, TABLES.get(step % TABLES.size()));
                engine.dispatch(Transaction.of(shop.nextPosition(), written), this);
                answerReads(engine, shop.reader());
                for (String line : plans.keySet()) {
                    RereadPlan plan = plans.get(line);
                    List<String> answer = answer(shop, plan);
                    assertThat(held.get(line).values().stream().map(FollowedQueriesTest::print))
                            .as("%s at step %d", line, step)
                            .containsExactlyInAnyOrderElementsOf(answer);
                    changes.merge(line, answer.equals(answers.put(line, answer)) ? 0 : 1, Integer::sum);
                }
            }
            assertThat(changes)
                    .allSatisfy((line, count) -> assertThat(count).as(line).isGreaterThan(1));
        }
    }

    @Override
    public void onBatch(Registration subscription, ChangeBatch<Row> batch) {
        Map<Row, Row> rows = held.get(subscription.consumer());
        for (Change<Row> change : batch.changes()) {
            switch (change.kind()) {
                case RESET -> rows.clear();
                case INSERTED ->
                    assertThat(rows.put(change.key(), change.row())).isNull();
                case UPDATED -> assertThat(rows.put(change.key(), change.row())).isEqualTo(change.previous());
                case DELETED -> assertThat(rows.remove(change.key())).isEqualTo(change.row());
            }
        }
    }

    @Override
    public void onUnanswered(Registration subscription, UnansweredCell cell) {
        throw new AssertionError(subscription.consumer() + ": " + cell);
    }

    @Override
    public void onFailure(Registration subscription, SubscriptionFailure failure) {
        throw new AssertionError(subscription.consumer() + ": " + failure);
    }

    private void answerReads(SubscriptionEngine engine, JdbcReader reader) throws SQLException {
        for (Read read; (read = engine.nextRead()) != null; read.close()) {
            assertThat(reader.run(read, read::begin) && read.install(this)).isTrue();
        }
    }

    private static List<String> answer(InspectedShop shop, RereadPlan plan) throws SQLException {
        List<String> rows = new ArrayList<>();
        for (List<@Nullable String> texts : shop.rows(plan.statement())) {
            rows.add(print(IntStream.range(0, plan.names().size())
                    .mapToObj(i -> texts.get(i) == null
                            ? null
                            : shop.catalog().values().parse(plan.types().get(i), texts.get(i)))));
        }
        return rows.stream().sorted().toList();
    }

    private static String print(Row row) {
        return print(IntStream.range(0, row.columns().size()).mapToObj(row::get));
    }

    private static String print(Stream<@Nullable Object> cells) {
        return Arrays.deepToString(cells.toArray());
    }

    /** Deletes some rows of a table and inserts others. The engine nets those with the same key to an update. */
    private List<RowChange> write(InspectedShop shop, String description) throws SQLException {
        List<String> parts = List.of(description.split(" \\| "));
        Table table = shop.catalog().table(parts.get(0));
        List<RowChange> changes = new ArrayList<>();
        String first = '"' + table.columns().get(0).name() + '"';
        shop.returned("delete from %s where %s = %s returning *".formatted(parts.get(0), first, value(parts.get(1))))
                .forEach(row -> changes.add(table.delete(row)));
        for (int i = random.nextInt(4); i > 0; i--) {
            List<String> values = new ArrayList<>();
            for (String choices : parts.subList(1, parts.size())) {
                boolean nullable = values.size() >= table.key().size();
                values.add(nullable && random.nextInt(8) == 0 ? "null" : value(choices));
            }
            shop.returned("insert into %s values (%s) on conflict do nothing returning *"
                            .formatted(parts.get(0), String.join(", ", values)))
                    .forEach(row -> changes.add(table.insert(row)));
        }
        return changes;
    }

    private String value(String choices) {
        String[] all = choices.split(";", -1);
        return "'" + all[random.nextInt(all.length)] + "'";
    }

    private static Query query(String line) {
        String[] parts = line.split(" \\| ", -1);
        return Query.of(
                parts[0],
                Stream.of(parts).skip(1).map(FollowedQueriesTest::bind).toArray());
    }

    private static Object bind(String text) {
        if (text.startsWith("[")) {
            return Stream.of(text.substring(1, text.length() - 1).split(",", -1))
                    .map(FollowedQueriesTest::bind)
                    .toList();
        }
        return text.matches("\\d+") ? (Object) Integer.valueOf(text) : text;
    }
}
