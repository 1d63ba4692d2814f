package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rowcast.Caller;
import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.internal.dialect.ReadSession;
import io.rowcast.internal.dialect.common.TextRows;
import io.rowcast.internal.position.Positions;
import io.rowcast.throwaway.mysql.Product;
import io.rowcast.throwaway.mysql.ThrowawayMySql;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** {@link JdbcReader} on MySQL and MariaDB. */
class MySqlReadsTest implements ResultListener {

    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    private final List<Row> rows = new ArrayList<>();
    private final List<Connection> connections = new ArrayList<>();
    private ThrowawayMySql server;
    private String database;

    @AfterEach
    void close() throws SQLException {
        for (Connection connection : connections) {
            connection.close();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aReadSeesExactlyWhatIsLoggedUpToItsFence(Product product) throws Exception {
        start(product, "create table t (id int auto_increment primary key)");
        Connection connection = connect();
        Catalog catalog = Catalog.read(connection);
        ReadSession session = catalog.dialect().reads().open(catalog.schema(), connect(), TIMEOUT);
        String start = session.view().position();
        AtomicBoolean writing = new AtomicBoolean(true);
        List<CompletableFuture<Void>> writers = List.of(write(writing), write(writing));
        Map<String, String> counts = new LinkedHashMap<>();
        try {
            while (counts.size() < 40 && writers.stream().noneMatch(CompletableFuture::isDone)) {
                String[] position = new String[1];
                session.read(
                        "select count(*) from t",
                        List.of(),
                        true,
                        view -> !view.equals(ReadSession.View.UNPLACED) && (position[0] = view.position()) != null,
                        row -> counts.merge(position[0], row[0], (one, other) -> one.equals(other) ? one : "two counts")
                                != null);
            }
        } finally {
            writing.set(false);
            writers.forEach(CompletableFuture::join);
        }

        String[] from = start.split("/", -1);
        List<Long> commits = TextRows.of(
                        connection,
                        "show binlog events in 'binlog.%06d' from %d"
                                .formatted(Long.parseLong(from[0], 16), Long.parseLong(from[1], 16)))
                .stream()
                .filter(event -> event.get(2).equals("Xid"))
                .map(event -> Positions.parse(from[0] + "/0") + Long.parseLong(event.get(4)))
                .toList();
        assertThat(counts)
                .hasSize(40)
                .allSatisfy((position, count) -> assertThat(count)
                        .isEqualTo(Long.toString(commits.stream()
                                .filter(end -> end <= Positions.parse(position))
                                .count())));
    }

    @Test
    void anExactFenceJudgesTransactionsByPositionAlone() {
        for (String sql : List.of(
                "select id from t", "select id, count(*) from t group by id", "select id from t order by id limit 9")) {
            ReadFixture fixture = new ReadFixture();
            fixture.engine.register(ReadFixture.request("q", sql).withSnapshot());
            fixture.engine.dispatch(Transaction.of("0/10", fixture.t.insert(1, 1, "")), fixture);
            try (Read tooEarly = fixture.engine.nextRead()) {
                assertThat(tooEarly.begin(Fence.exactlyAt("0/9")))
                        .as("a fence before a dispatched commit")
                        .isFalse();
            }
            try (Read read = fixture.engine.nextRead()) {
                fixture.engine.dispatch(Transaction.of("0/20", fixture.t.insert(2, 1, "")), fixture);
                String count = sql.contains("count") ? ",1" : "";
                fixture.answer(read, Fence.exactlyAt("0/30"), "1" + count, "2" + count, "3" + count);
            }
            fixture.engine.dispatch(Transaction.of("0/30", fixture.t.insert(3, 1, "")), fixture);
            fixture.engine.dispatch(Transaction.of("0/40", fixture.t.insert(4, 1, "")), fixture);

            assertThat(fixture.engine.nextRead()).as(sql).isNull();
            assertThat(fixture.batches.stream()
                            .flatMap(batch -> batch.changes().stream())
                            .filter(change -> change.row() != null)
                            .map(change -> change.row().get("id")))
                    .as(sql)
                    .containsExactlyInAnyOrder(1, 2, 3, 4);
        }
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, mysql", "MYSQL, mariadb", "MARIADB, mysql", "MARIADB, mariadb"})
    void eitherDriverGivesExactValues(Product product, String driver) throws Exception {
        start(product, """
                create table t (id int primary key, f float, flag tinyint(1), b bit(9), y year, z int(5) zerofill, raw binary(2),
                                zero date, seen datetime, clock time(3), bu bigint unsigned, mood enum('a'), body text);
                set sql_mode = '';
                insert into t values (1, 1.1234567, 2, 257, 2024, 7, 0x01, '0000-00-00', '2025-03-09 02:30:00', '01:02:03.004',
                                      18446744073709551615, 'a', '😀\\\\''')""");
        Connection connection = DriverManager.getConnection("jdbc:" + driver + "://127.0.0.1:" + server.port() + "/"
                + database + "?user=root&allowPublicKeyRetrieval=true");
        connections.add(connection);
        Catalog catalog = Catalog.read(connection);
        Query query = Query.of("select * from t where body = ? and raw = ?", "😀\\'", new byte[] {1, 0});
        List<Object> expected = new ArrayList<>(List.of(
                1,
                1.1234567f,
                (short) 2,
                257L,
                (short) 2024,
                7L,
                new byte[] {1, 0},
                LocalDate.MIN,
                LocalDateTime.parse("2025-03-09T02:30"),
                LocalTime.parse("01:02:03.004"),
                new BigDecimal("18446744073709551615"),
                "a",
                "😀\\'"));

        assertThat(cells(snapshot(catalog, connection, query, false))).containsExactlyElementsOf(expected);
        // The server prints six digits of a float.
        expected.set(1, 1.12346f);
        assertThat(cells(snapshot(catalog, connection, query, true))).containsExactlyElementsOf(expected);
    }

    @ParameterizedTest
    @EnumSource
    void aTimestampIsItsInstantInTheSystemsZone(Product product) throws Exception {
        start(
                product,
                "create table t (id int primary key, ts timestamp null); insert into t values (1, '2024-10-27 00:30:00'), (2, '2024-10-27 01:30:00'), (3, '2024-10-26 21:59:59')");
        Connection connection = connect();
        TextRows.of(connection, "set time_zone = SYSTEM");
        Catalog catalog = Catalog.read(connection);

        assertThat(snapshot(
                                catalog,
                                connect(),
                                Query.of("select ts, hour(ts) as h from t where ts >= '2024-10-27' order by ts"),
                                false)
                        .stream()
                        .map(row -> row.get(0) + " " + row.get(1)))
                .containsExactly("2024-10-27T00:30:00Z 2", "2024-10-27T01:30:00Z 2");
        assertThatThrownBy(() -> new SubscriptionEngine(catalog)
                        .register("q", Query.of("select id from t where ts > '2024-10-27 02:30:00'")))
                .hasMessageContaining("the clocks skip or repeat");
        assertThat(snapshot(
                        catalog.withTimeZone(ZoneId.of("+05:30")),
                        connect(),
                        Query.of("select hour(ts) from t where id = 1"),
                        false))
                .singleElement()
                .extracting(row -> row.get(0))
                .isEqualTo(6L);
    }

    @ParameterizedTest
    @EnumSource
    void theServersWindowsAreTheEngines(Product product) throws Exception {
        List<String> times = List.of(
                "2024-02-29 22:01:00",
                "2024-02-29 22:03:59.999",
                "1969-12-31 23:59:30.5",
                "2023-01-01 00:00:00",
                "0000-00-00 00:00:00");
        start(product, "create table t (id int primary key, seen datetime(3), day date, stamp timestamp(3) null)");
        Connection connection = connect();
        Catalog catalog = Catalog.read(connection);
        List<RowChange> inserts = new ArrayList<>();
        TextRows.of(connection, "set sql_mode = ''");
        for (String time : times) {
            String[] cells = {
                Integer.toString(inserts.size()), time, time.substring(0, 10), time.startsWith("1969") ? null : time
            };
            TextRows.of(connection, "insert into t values (?, ?, ?, ?)", cells);
            inserts.add(catalog.table("t").insert((Object[]) cells));
        }
        for (String call : List.of(
                "tumble(t, seen, '7 days')",
                "hop(t, seen, '2 minutes', '5 minutes')",
                "hop(t, stamp, '5 minutes', '2 minutes')",
                "tumble(t, day, '3 months')",
                "hop(t, stamp, '1 month', '2 months')")) {
            Query query = Query.of("select id, window_start, window_end from " + call);
            SubscriptionEngine engine = new SubscriptionEngine(catalog);
            engine.register("q", query);
            rows.clear();
            engine.dispatch(Transaction.of("0/1", inserts), this);
            List<String> expected = rows.stream().map(Row::toString).toList();

            assertThat(snapshot(catalog, connection, query, false))
                    .as(call)
                    .isNotEmpty()
                    .map(Row::toString)
                    .containsExactlyInAnyOrderElementsOf(expected);
            assertThat(snapshot(catalog, connection, query, true)).as(call).hasSameSizeAs(expected);
        }
        assertThat(cells(snapshot(
                        catalog,
                        connection,
                        Query.of("select window_start, count(*) from tumble(t, seen, '1 day') where id < 2 group by 1"),
                        false)))
                .containsExactly(LocalDateTime.parse("2024-02-29T00:00"), 2L);
        assertThatThrownBy(() -> snapshot(
                        catalog,
                        connection,
                        Query.of("select id from tumble(t, stamp, '1 day', 'Europe/Berlin')"),
                        false))
                .hasMessageContaining("to be in UTC");
    }

    @ParameterizedTest
    @EnumSource
    void whatCannotBeServedIsRefusedWithItsCause(Product product) throws Exception {
        start(
                product,
                "create table t (id int primary key, n bigint); insert into t values (1, 9223372036854775807); create table m (id int) engine = MyISAM");
        Connection connection = connect();
        Catalog catalog = Catalog.read(connection);
        JdbcReader reader = new JdbcReader(catalog, connection, TIMEOUT);
        Query all = Query.of("select * from t");

        assertThatThrownBy(() -> reader.inspect(all, Caller.of("clerk")))
                .hasMessageContaining("ACCESS_DENIED")
                .hasMessageContaining("no roles or row security");
        assertThatThrownBy(() -> reader.checkUntrusted(all, catalog.tables())).hasMessageContaining("NOT_ALLOWED");
        assertThatThrownBy(() -> reader.inspect(Query.of("select * from m")))
                .hasMessageContaining("UNSUPPORTED_TABLE")
                .hasMessageContaining("myisam");
        assertThatThrownBy(() -> reader.inspect(Query.of("select * from t lock in share mode")))
                .hasMessageContaining("locks rows");
        assertThatThrownBy(() -> reader.inspect(Query.of("select nothing from t")))
                .hasMessageContaining("UNKNOWN_COLUMN");
        assertThatThrownBy(() -> reader.inspect(Query.of("select id from t where id = ?", List.of(1))))
                .hasMessageContaining("no arrays");
        assertThatThrownBy(() -> snapshot(catalog, connection, Query.of("select id, n + id from t"), true))
                .hasMessageContaining("EVALUATION_FAILED")
                .hasMessageNotContaining("922");
        Connection escaping = connect();
        TextRows.of(escaping, "set sql_mode = NO_BACKSLASH_ESCAPES");
        assertThatThrownBy(() -> new JdbcReader(catalog, escaping, TIMEOUT))
                .hasMessageContaining("NO_BACKSLASH_ESCAPES is not supported");
    }

    @ParameterizedTest
    @EnumSource
    void theSessionsModesCount(Product product) throws Exception {
        start(product, "create table t (id int primary key, u int unsigned); insert into t values (1, 0)");
        Connection connection = connect();
        TextRows.of(
                connection,
                "set sql_mode = 'ANSI_QUOTES,PIPES_AS_CONCAT,NO_UNSIGNED_SUBTRACTION', div_precision_increment = 2");
        Catalog catalog = Catalog.read(connection);

        assertThat(cells(snapshot(catalog, connect(), Query.of("select \"id\" / 3, u - 1 from \"t\""), false)))
                .containsExactly(new BigDecimal("0.33"), -1L);
        assertThat(cells(snapshot(catalog, connect(), Query.of("select \"id\" || 'a' from t"), true)))
                .containsExactly("1a");
    }

    @Override
    public void onBatch(Registration subscription, ChangeBatch<Row> batch) {
        batch.changes().stream().map(Change::row).filter(Objects::nonNull).forEach(rows::add);
    }

    @Override
    public void onUnanswered(Registration subscription, UnansweredCell cell) {
        throw new AssertionError(cell);
    }

    @Override
    public void onFailure(Registration subscription, SubscriptionFailure failure) {
        throw new AssertionError(failure);
    }

    private List<Row> snapshot(Catalog catalog, Connection connection, Query query, boolean reread)
            throws SQLException {
        SubscriptionEngine engine = new SubscriptionEngine(catalog);
        JdbcReader reader = new JdbcReader(catalog, connection, TIMEOUT);
        Request request = Request.of("q", query).withSnapshot();
        engine.register(reread ? request.reread(reader.inspect(query), "it is compared") : request);
        rows.clear();
        try (Read read = engine.nextRead()) {
            assertThat(reader.run(read, read::begin) && read.install(this)).isTrue();
        }
        return rows;
    }

    private static List<Object> cells(List<Row> one) {
        assertThat(one).hasSize(1);
        return IntStream.range(0, one.get(0).columns().size())
                .mapToObj(one.get(0)::get)
                .toList();
    }

    /** With the pauses that a read of MySQL waits for. */
    private CompletableFuture<Void> write(AtomicBoolean going) throws SQLException {
        Connection connection = connect();
        return CompletableFuture.runAsync(
                () -> {
                    try {
                        while (going.get()) {
                            TextRows.of(connection, "insert into t values ()");
                            TextRows.of(connection, "do sleep(rand() / 200)");
                        }
                    } catch (SQLException e) {
                        throw new IllegalStateException(e);
                    }
                },
                task -> new Thread(task).start());
    }

    private void start(Product product, String ddl) {
        assumeTrue(product.isExpected(), product + " is not installed");
        server = ThrowawayMySql.shared(product);
        database = server.createDatabase();
        server.execute(database, ddl);
    }

    private Connection connect() throws SQLException {
        connections.add(server.connect(database));
        return connections.get(connections.size() - 1);
    }
}
