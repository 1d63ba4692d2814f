package io.rowcast.spring.internal.source.slot;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.engine.RowChange;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.internal.capture.RecordingSubscribers;
import io.rowcast.spring.internal.capture.RecordingSubscribers.Committed;
import io.rowcast.spring.internal.capture.TestDatabase;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.Parameter;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;

@ForEachReader
@ExtendWith(OutputCaptureExtension.class)
class ValueFidelityTest {

    private static final Set<String> NUMBER_TYPES =
            Set.of("real", "double precision", "numeric", "numeric(38,10)", "price");

    /** A type, then values of it, apart by bars. The first is also the column's default. */
    private static final List<List<String>> SAMPLES =
            """
            boolean | true | false
            smallint | -32768 | 32767
            integer | -2147483648 | 0
            bigint | 9007199254740993 | -9223372036854775808
            real | NaN | 0.1 | -0 | 1e-45 | -Infinity | 3.4028235e38
            double precision | Infinity | 0.30000000000000004 | 5e-324 | NaN | -0
            numeric | 1.2300 | NaN | Infinity | -Infinity | 1e-30 | 1e40
            numeric(38,10) | NaN | 98765432109876543210.0000000001 | 1
            text | it's | __debezium_unavailable_value | NULL | a"b\\c 😀 |\s
            varchar(5) | é | ab
            char(4) | a | abcd |\s
            uuid | 80000000-0000-0000-0000-000000000001
            mood | so so | Happy
            price | 12.50 | NaN
            date | infinity | -infinity | 0044-03-15 BC | 1582-10-10 | 5874897-12-31
            time | 24:00:00 | 00:00:00.000001
            time(3) | 23:59:59.999
            timestamp | -infinity | infinity | 2025-03-09 02:30:00 | 0001-01-01 00:00:00.5 BC | 294276-12-31 23:59:59.999999
            timestamp(3) | infinity | 1969-12-31 23:59:59.999
            timestamptz | infinity | 2025-11-02 08:30:00+00 | 1800-01-01 00:00:00+00 | 0044-03-15 12:00:00+00 BC
            interval | 1 mon -1 day 00:00:00.000001 | -178000000 years | 1000000000:00:00.999999
            bytea | \\x00ff | \\x
            json | {"b": 1,  "a": 1.10, "b": 2} | null
            jsonb | {"b": 12345678901234567890.10, "a": [null]} | "text"
            integer[] | {1,NULL} | {} | {{1,2},{3,4}} | [0:1]={5,6}
            text[] | {"a,b",NULL,"NULL","","\\""}
            numeric[] | {1.50,NaN}
            timestamptz[] | {infinity,"2025-01-01 00:00:00+00"}
            mood[] | {"so so"}
            timetz | 12:00:00+05:30 | 24:00:00-15:59
            money | -1234.56
            point | (1,2)
            inet | 192.0.2.1/24
            bit(3) | 101
            tstzrange | ["2025-01-01 00:00:00+00",) | empty
            tsvector | 'a':1
            oid | 4294967295
            pair | (1,"a b")
            """.lines().map(line -> List.of(line.split(" \\| ", -1))).toList();

    private final TimeZone originalZone = TimeZone.getDefault();

    @AutoClose
    private final TestDatabase database = new TestDatabase();

    private final RecordingSubscribers subscribers = new RecordingSubscribers("sample");

    @Parameter
    private String type;

    @BeforeEach
    void leaveUtc() {
        database.useSource(type);
        TimeZone.setDefault(TimeZone.getTimeZone("America/Denver"));
    }

    @AfterEach
    void restoreZone() {
        TimeZone.setDefault(originalZone);
    }

    @Test
    void everyImageHoldsWhatTheDatabaseReturns(CapturedOutput log) throws Exception {
        database.execute(
                "create type mood as enum ('so so', 'Happy'); create domain price as numeric(6,2);"
                        + " create type pair as (n int, s text)",
                "create table sample (id int primary key"
                        + eachColumn(i -> ", c" + i + " " + SAMPLES.get(i).get(0) + " default " + literal(i, 1)) + ")",
                "alter database " + database.name() + " set intervalstyle = sql_standard",
                "alter database " + database.name() + " set bytea_output = escape");
        database.capture(subscribers);
        int rounds = SAMPLES.stream().mapToInt(List::size).max().orElseThrow();

        database.execute("insert into sample values (1)");
        List<Object> stored = storedRow();
        assertThat(cells(only(subscribers.next()).row())).containsExactlyElementsOf(stored);
        // The round after a type's last value sets NULL, which must not come back as the default.
        for (int round = 2; round <= rounds; round++) {
            int which = round;
            database.execute("update sample set id = id" + eachColumn(i -> ", c" + i + " = " + literal(i, which)));
            Change<Row> update = only(subscribers.next());
            assertThat(cells(update.previous())).containsExactlyElementsOf(stored);
            stored = storedRow();
            assertThat(cells(update.row())).containsExactlyElementsOf(stored);
        }
        database.execute("update sample set id = id" + eachColumn(i -> ", c" + i + " = default"));
        subscribers.next();
        stored = storedRow();
        database.execute("delete from sample");
        assertThat(cells(only(subscribers.next()).row())).containsExactlyElementsOf(stored);
        assertThat(log).doesNotContain("WARN", "i.d.", "o.a.k");
    }

    @Test
    void valuesThatDebeziumWouldRoundKeepEveryDigit() throws Exception {
        database.execute(
                "create domain ratio as numeric; create table sample (id bigint primary key, amount numeric(38,10), ratio ratio,"
                        + " seen timestamp, born date)");
        database.capture(subscribers);
        database.execute("insert into sample values (9007199254740993, 98765432109876543210.0000000001, 'NaN',"
                + " '2025-03-09 02:30:00', '0044-03-15 BC')");

        assertThat(cells(only(subscribers.next()).row()))
                .containsExactly(
                        9007199254740993L,
                        new BigDecimal("98765432109876543210.0000000001"),
                        Double.NaN,
                        LocalDateTime.of(2025, 3, 9, 2, 30),
                        LocalDate.of(-43, 3, 15));
    }

    /** That wall time does not exist in the JVM's zone. */
    @Test
    void snapshotAndStreamAgreeOnALocalTime() {
        String seen = "'2025-03-09 02:30:00'";
        database.execute(
                "alter database " + database.name() + " set timezone = 'Asia/Kolkata'",
                "create table sample (id int primary key, seen timestamp); insert into sample values (1, " + seen
                        + ")");
        Rowcast rowcast =
                database.listen(Object.class, "rowcast.source.tables=sample").getBean(Rowcast.class);
        List<String> changes = new CopyOnWriteArrayList<>();
        rowcast.subscribe(
                LiveQuery.sql("select * from sample where seen = " + seen).withSnapshot(),
                batch -> batch.changes().forEach(change -> changes.add(Committed.describe(change))));
        rowcast.sync(Duration.ofMinutes(1));

        database.execute("insert into sample values (2, " + seen + ")");

        rowcast.sync(Duration.ofMinutes(1));
        assertThat(changes)
                .containsExactly("RESET ", "INSERTED [1, 2025-03-09T02:30]", "INSERTED [2, 2025-03-09T02:30]");
    }

    @Test
    void nullIsNotTheDefault() throws Exception {
        database.execute("create table sample (id int primary key, watts int default 40)");
        database.capture(subscribers);
        database.execute(
                "insert into sample values (1, null)",
                "update sample set watts = 40",
                "update sample set watts = null",
                "delete from sample");
        List<Committed> writes =
                List.of(subscribers.next(), subscribers.next(), subscribers.next(), subscribers.next());

        assertThat(writes)
                .map(write -> results(write, "select id from sample where watts is null"))
                .containsExactly("INSERTED [1]", "DELETED [1]", "INSERTED [1]", "DELETED [1]");
        assertThat(writes)
                .map(write -> results(write, "select id from sample where watts = 40"))
                .containsExactly("", "INSERTED [1]", "DELETED [1]", "");
    }

    @Test
    void oldRowOfNullsStaysKnownWhenAMigrationOvertakesIt() throws Exception {
        database.execute("create table sample (id int primary key, done date); insert into sample values (1), (2)");
        ConfigurableApplicationContext application = database.capture(subscribers);
        application.stop();
        database.execute(
                "update sample set done = '2025-01-01' where id = 1",
                "alter table sample replica identity default",
                "update sample set id = 3 where id = 2",
                "alter table sample add note text");
        application.start();

        String pending = "select id from sample where done is null";
        assertThat(results(subscribers.next(), pending)).isEqualTo("DELETED [1]");
        assertThat(results(subscribers.next(), pending)).contains("UNANSWERED done");
    }

    @Test
    void untouchedLargeValueSurvivesUpdatesAndKeyChanges() throws Exception {
        String body = "A".repeat(20_000);
        database.execute(
                "create table sample (id int primary key, rev int, body text)",
                "alter table sample alter body set storage external",
                "insert into sample values (1, 1, '" + body + "')");
        database.capture(subscribers);
        database.execute("update sample set rev = 2", "update sample set id = 6");

        assertThat(only(subscribers.next()).row().get("body")).isEqualTo(body);
        assertThat(results(subscribers.next(), "select id, length(body) from sample"))
                .isEqualTo("DELETED [1, 20000], INSERTED [6, 20000]");
    }

    @Test
    void cellsThatANewPartitionDoesNotLogAreMissingAndNotNull(CapturedOutput log) throws Exception {
        database.execute(
                "create table sample (id int primary key, state text, body text) partition by list (id)",
                "alter table sample alter body set storage external");
        database.capture(subscribers).close();
        ConfigurableApplicationContext application = database.capture(subscribers, "rowcast.source.setup=verify");
        database.execute(
                "create table sample_1 partition of sample for values in (1)",
                "insert into sample values (1, 'open', repeat('A', 20000))",
                "update sample set state = 'shut'",
                "delete from sample");

        assertThat(results(subscribers.next(), "select id, state from sample")).isEqualTo("INSERTED [1, open]");
        assertThat(results(subscribers.next(), "select id from sample where body like 'B%'"))
                .isEqualTo("UNANSWERED body");
        assertThat(results(subscribers.next(), "select id from sample where state = 'shut'"))
                .isEqualTo("UNANSWERED state");
        assertThat(log).contains("Run: ALTER TABLE public.sample_1 REPLICA IDENTITY FULL");

        // A start that may repairs the partition, but what was logged before stays incomplete.
        application.close();
        database.capture(subscribers);
        database.execute("insert into sample values (1, null, null)", "delete from sample");
        subscribers.next();
        subscribers.next();
        assertThat(results(subscribers.next(), "select id from sample where state is null"))
                .isEqualTo("UNANSWERED state");
        subscribers.next();
        assertThat(results(subscribers.next(), "select id from sample where state is null"))
                .isEqualTo("DELETED [1]");
    }

    private String results(Committed transaction, String sql) {
        return String.join(", ", transaction.results(subscribers.catalog(), sql));
    }

    private Change<Row> only(Committed transaction) {
        List<Change<Row>> changes = transaction
                .dispatch(subscribers.catalog(), "select * from sample")
                .batches()
                .get(0)
                .changes();
        assertThat(changes).hasSize(1);
        return changes.get(0);
    }

    /** The row as a SELECT prints it, typed by the same catalog. */
    private List<Object> storedRow() throws SQLException {
        try (Connection connection = database.begin("set intervalstyle = postgres; set bytea_output = hex");
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("select * from sample")) {
            row.next();
            Object[] texts = new Object[row.getMetaData().getColumnCount()];
            for (int i = 0; i < texts.length; i++) {
                texts[i] = row.getString(i + 1);
            }
            RowChange insert = subscribers.catalog().table("sample").insert(texts);
            return cells(
                    only(new Committed("0/1", 1, List.of(insert), () -> {})).row());
        }
    }

    private static List<Object> cells(Row row) {
        return row.columns().stream()
                .map(row::get)
                .map(cell -> cell instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : cell)
                .toList();
    }

    private static String eachColumn(IntFunction<String> part) {
        return IntStream.range(0, SAMPLES.size()).mapToObj(part).collect(Collectors.joining());
    }

    /** wal2json gives neither NULL nor NaN nor an infinity as a number's value, so those are read from the table. */
    private String literal(int column, int which) {
        List<String> sample = SAMPLES.get(column);
        String literal = which < sample.size() ? "$$" + sample.get(which) + "$$" : "null";
        boolean lost = type.equals("wal2json")
                && NUMBER_TYPES.contains(sample.get(0))
                && literal.matches("null|.*(NaN|Infinity).*");
        return lost ? String.valueOf(which) : literal;
    }
}
