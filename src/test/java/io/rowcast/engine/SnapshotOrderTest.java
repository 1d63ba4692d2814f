package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Tier;
import io.rowcast.internal.read.ReadStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** An ORDER BY without a limit costs no tier, and each subscriber's snapshot has its own order. */
class SnapshotOrderTest {

    private static SampleDatabase database;
    private static Catalog catalog;
    private static JdbcReader reader;

    @BeforeAll
    static void start() throws SQLException {
        database = new SampleDatabase("UTC");
        database.execute(String.join("\n", SampleDatabase.lines("joined-schema.sql")));
        catalog = Catalog.read(database.connection());
        reader = new JdbcReader(catalog, database.connect(), Duration.ofMinutes(1));
    }

    @AfterAll
    static void stop() throws SQLException {
        database.close();
    }

    @Test
    void theDatabaseSortsPlainRowsUnderAnyCollation() throws SQLException {
        assertOrders(
                Tier.MATCH,
                "select id from customer where id > 0 order by ",
                "note, id",
                "note collate \"C\", id",
                "note desc nulls last, 1 desc",
                "name nulls first, -id",
                "id % 2, id",
                "id % 3, id");
        assertOrders(
                Tier.MATCH,
                "select id, 2 as two from (select id, lower(note) as low from customer) c order by ",
                "two, low || 'x' desc, id",
                "low collate \"C\", id");
    }

    @Test
    void theEngineSortsGroups() throws SQLException {
        assertOrders(
                Tier.FOLD,
                "select customer_id as who, sum(total), count(*) from orders group by 1 order by ",
                "1",
                "who desc",
                "sum(total) desc",
                "count(*), 2 nulls first");
        assertOrders(Tier.FOLD, "select count(*) from orders group by stage order by ", "stage", "stage desc");
        assertOrders(Tier.FOLD, "select count(*) from orders order by ", "1", "sum(total)");
    }

    @Test
    void bindsOfTheOrderTellSnapshotsApart() throws SQLException {
        String sql = "select id from customer where id <> ? order by id % ? desc, id";
        assertThat(snapshots(Tier.MATCH, List.of(Query.of(sql, 4, 2), Query.of(sql, 4, 3)), request -> request))
                .containsExactly(List.of("1", "3", "5", "2"), List.of("2", "5", "1", "3"));
    }

    @Test
    void heldWindowRowsAreSortedToo() throws SQLException {
        String sql = "select id from tumble(orders, at, '1 hour', 'UTC') order by ";
        UnaryOperator<Request> held = request -> request.withRetention(Duration.ofDays(1));
        assertThat(snapshots(Tier.RETAIN, List.of(Query.of(sql + "window_start desc, id"), Query.of(sql + "id")), held))
                .containsExactly(List.of("6", "3", "5", "1", "2"), List.of("1", "2", "3", "5", "6"));
        Request unselected = held.apply(Request.of("a", Query.of(sql + "total")));
        assertThatThrownBy(() -> new SubscriptionEngine(catalog).register(unselected))
                .hasMessageStartingWith("INVALID_OPTION")
                .hasMessageContaining("ORDER BY");
    }

    @Test
    void groupsThatTheirOwnCellsCannotSortNeedAnotherTier() {
        SubscriptionEngine engine = new SubscriptionEngine(catalog);
        assertThat(engine.describe(Query.of("select stage from orders group by 1 order by count(*)"))
                        .tier())
                .isEqualTo(Tier.RETAIN);
        assertThatThrownBy(() -> engine.describe(Query.of("select note, count(*) from customer group by 1 order by 1")))
                .hasMessageStartingWith("NEEDS_REREAD")
                .hasMessageContaining("collation \"en-x-icu\"");
    }

    @Test
    void anotherOrderIsAnotherSubscription() {
        SubscriptionEngine engine = new SubscriptionEngine(catalog);
        Function<String, Registration> register =
                order -> engine.register(ReadFixture.request("a", "select id from customer order by " + order)
                        .withSnapshot());
        assertThat(register.apply("name")).isSameAs(register.apply("customer.name asc"));
        assertThatThrownBy(() -> register.apply("name desc")).hasMessageStartingWith("DUPLICATE_ID");
    }

    @Test
    void aQueryThatOnlyTheDatabaseCanSortIsFoundOnATableWithoutAKey() {
        SubscriptionEngine engine = new SubscriptionEngine(catalog);
        Query query = Query.of("select label from tag order by label collate \"en-x-icu\"");
        assertThat(engine.register("a", query).tier()).isEqualTo(Tier.MATCH);
        engine.unregisterQuery(query);
        assertThat(engine.size()).isZero();
    }

    /** Compares the first column. */
    private static void assertOrders(Tier tier, String start, String... orders) throws SQLException {
        List<List<String>> expected = new ArrayList<>();
        for (String order : orders) {
            expected.add(RecordedRead.rows(reader, new ReadStatement(start + order, List.of())).stream()
                    .map(row -> row.get(0))
                    .toList());
        }
        List<Query> queries =
                Stream.of(orders).map(order -> Query.of(start + order)).toList();
        assertThat(snapshots(tier, queries, request -> request)).isEqualTo(expected);
    }

    private static List<List<String>> snapshots(Tier tier, List<Query> queries, UnaryOperator<Request> options)
            throws SQLException {
        SubscriptionEngine engine = new SubscriptionEngine(catalog);
        Map<Registration, List<String>> firstCells = new LinkedHashMap<>();
        for (Query query : queries) {
            Registration registration = engine.register(
                    options.apply(Request.of("c" + firstCells.size(), query).withSnapshot()));
            assertThat(registration.tier()).as(query.sql()).isEqualTo(tier);
            firstCells.put(registration, new ArrayList<>());
        }
        BatchListener listener = (subscription, batch) -> batch.changes().stream()
                .filter(change -> change.row() != null)
                .forEach(change -> firstCells
                        .get(subscription)
                        .add(String.valueOf(change.row().get(0))));
        for (Read read = engine.nextRead(); read != null; read = engine.nextRead()) {
            assertThat(reader.run(read, read::begin) && read.install(listener)).isTrue();
            read.close();
        }
        return List.copyOf(firstCells.values());
    }
}
