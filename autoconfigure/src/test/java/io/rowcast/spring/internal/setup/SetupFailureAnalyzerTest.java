package io.rowcast.spring.internal.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rowcast.spring.internal.capture.RecordingSubscribers;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.PGConnection;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

@ExtendWith(OutputCaptureExtension.class)
class SetupFailureAnalyzerTest {

    private static final String TABLE = "create table t (id int primary key, note text)";
    private static final String IMPATIENT = "rowcast.source.setup-timeout=300ms";

    @AutoClose
    private final TestDatabase database = new TestDatabase();

    private final RecordingSubscribers subscribers = new RecordingSubscribers("t");

    @BeforeEach
    void createTable() {
        database.execute(TABLE);
    }

    @Test
    void walLevel(CapturedOutput log) {
        try (ThrowawayPostgres server = ThrowawayPostgres.start(Map.of("wal_level", "replica"));
                TestDatabase plain = new TestDatabase(server)) {
            plain.execute(TABLE);
            plain.failureOf(subscribers);
        }

        assertThat(log)
                .containsSubsequence(
                        "APPLICATION FAILED TO START",
                        "Description:",
                        "wal_level is replica",
                        "Action:",
                        "ALTER SYSTEM SET wal_level = logical;");
        assertThat(subscribers.isRunning()).isFalse();
    }

    @Test
    void serverLimits() {
        Map<String, String> limits = Map.of("max_replication_slots", "1", "max_wal_senders", "0");
        try (ThrowawayPostgres server = ThrowawayPostgres.start(limits);
                TestDatabase limited = new TestDatabase(server)) {
            limited.execute(TABLE);

            FailureAnalysis noSender = limited.failureOf(subscribers);
            assertThat(noSender.getDescription()).contains("could not start streaming", "max_wal_senders");
            assertThat(limited.slot("slot_name")).as("the failed start's slot").isEmpty();

            limited.execute("select pg_create_logical_replication_slot('" + limited.name() + "', 'pgoutput')");
            assertThat(limited.failureOf(subscribers, "rowcast.source.name=second")
                            .getDescription())
                    .contains("max_replication_slots = 1");
        }
    }

    @Test
    void privileges() {
        String role = "plain_" + database.name();
        database.execute("create role " + role + " login");
        String url = "spring.datasource.url=" + database.urlWithoutUser() + "?user=" + role;

        assertThat(database.failureOf(subscribers, url).getDescription())
                .contains(role, "REPLICATION attribute", "ownership of table public.t", "CREATE privilege");

        database.execute(
                "alter role " + role + " replication; alter table t owner to " + role,
                "create publication " + database.name());
        FailureAnalysis failure = database.failureOf(subscribers, url);
        assertThat(failure.getDescription()).endsWith("It lacks ownership of publication " + database.name() + ".");

        database.execute("drop publication " + database.name());
        database.execute("grant create on database " + database.name() + " to " + role);
        database.capture(subscribers, url);
        assertThat(database.slot("active")).containsExactly("t");
    }

    @Test
    void slotInUse() throws Exception {
        // With a store of its own it takes no lease.
        database.capture(subscribers, "rowcast.store.url=jdbc:h2:mem:own");

        FailureAnalysis failure = database.failureOf(new RecordingSubscribers("t"), IMPATIENT);
        assertThat(failure.getDescription())
                .contains("in use by PostgreSQL process "
                        + database.slot("active_pid").get(0));
        assertThat(failure.getAction()).contains("rowcast.source.name");
        database.execute("insert into t values (1)");
        assertThat(subscribers.next().changes()).hasSize(1);
    }

    @Test
    void slotThatCannotServe() {
        String name = database.name();
        database.execute("select pg_create_physical_replication_slot('" + name + "')");
        assertThat(database.failureOf(subscribers).getDescription()).contains("made for physical replication");
        database.slot("pg_drop_replication_slot(slot_name)");

        String logical = "select pg_create_logical_replication_slot('" + name + "', 'pgoutput')";
        try (TestDatabase other = new TestDatabase()) {
            other.execute(logical);
            assertThat(database.failureOf(subscribers).getDescription())
                    .contains("belongs to database " + other.name());
        }

        database.execute(logical);
        assertThat(database.failureOf(subscribers).getDescription()).contains("there is no publication of that name");
        assertThat(database.slot("slot_name"))
                .as("a slot that was there before")
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"select * from t, could not lock", "create table other (id int), could not create replication slot"})
    void openTransactionOutlastsTheDeadline(String sql, String problem) throws Exception {
        try (Connection open = database.begin(sql)) {
            FailureAnalysis failure = database.failureOf(subscribers, IMPATIENT, "rowcast.source.lock-timeout=200ms");

            int process = open.unwrap(PGConnection.class).getBackendPID();
            assertThat(failure.getDescription()).contains(problem, String.valueOf(process));
            assertThat(failure.getAction()).contains("rowcast.source.setup-timeout");
        }
        assertThat(database.slot("slot_name")).isEmpty();
    }

    @Test
    void unknownTable() {
        assertThat(database.failureOf(subscribers, "rowcast.source.tables=t,nothing")
                        .getDescription())
                .contains("rowcast.source.tables lists 'nothing'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            14 | for table t with (publish = 'insert') | does not publish all of
            14 | for table p                           | under the names of its partitions
            15 | for table t where (id > 0)            | row filter or a column list
            15 | for table t (id)                      | row filter or a column list
            """)
    void publicationThatHidesChanges(int since, String definition, String problem) {
        assumeTrue(database.majorVersion() >= since, "needs PostgreSQL " + since);
        database.execute("create table p (id int primary key) partition by list (id)");
        database.execute("create publication " + database.name() + " " + definition);
        RecordingSubscribers watching = new RecordingSubscribers(definition.contains("table p") ? "p" : "t");

        FailureAnalysis failure = database.failureOf(watching);
        assertThat(failure.getDescription()).contains(problem);
        database.runRemedy(failure);
        database.capture(watching);
        assertThat(database.slot("active")).containsExactly("t");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            14 | alter table t set unlogged                                    | t | does not log the changes of t
            14 | create view u as select * from t                              | u | it is a view
            14 | create materialized view u as select * from t                 | u | it is a materialized view
            14 | create table heir () inherits (t)                             | t | include those of heir
            14 | alter table t add "Note" text                                 | t | differs only in case
            14 | create table "a``b" (id int)                                  | a``b | misreads a name
            14 | create table u (id int) partition by list (id)                | u | has no primary key
            14 | create table u (like t) partition by list (id); alter table u attach partition t default | t | partition of u
            15 | create publication other for table t (id)                     | t | publication other has a column list
            18 | alter table t add g int generated always as (id) stored; create publication other for table t | t | publication other leaves out
            """)
    void tableThatCannotBeWatchedIsLeftAlone(int since, String ddl, String table, String problem) {
        assumeTrue(database.majorVersion() >= since, "needs PostgreSQL " + since);
        database.execute(ddl);

        assertThat(database.failureOf(new RecordingSubscribers(table)).getDescription())
                .contains("cannot watch public.", table, problem);
        assertThat(database.query("select relname from pg_class where relreplident = 'f'"))
                .isEmpty();
    }

    @Test
    void unsupportedDatabase() {
        DatabaseMetaData metaData = answering(DatabaseMetaData.class, "Oracle");
        DataSource dataSource = new SingleConnectionDataSource(answering(Connection.class, metaData), false);

        assertThatThrownBy(() -> database.start(TestDatabase.capturing(subscribers)
                        .initializers(context -> context.getBeanFactory().registerSingleton("dataSource", dataSource))))
                .satisfies(failure -> assertThat(TestDatabase.analyse(failure).getDescription())
                        .contains("database is Oracle", "only from PostgreSQL or MySQL or MariaDB or H2 or SQLite"));
    }

    /** An object whose methods return the answer where it fits. */
    private static <T> T answering(Class<T> type, Object answer) {
        return type.cast(
                Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (method.getReturnType() == boolean.class) {
                        return false;
                    }
                    return method.getReturnType().isInstance(answer) ? answer : null;
                }));
    }
}
