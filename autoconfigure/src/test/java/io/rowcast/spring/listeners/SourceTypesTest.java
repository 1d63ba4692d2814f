package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Deployment.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rowcast.Row;
import io.rowcast.Tier;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.internal.capture.RecordingSubscribers;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.throwaway.PostgresPrograms;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Switching between the readers of PostgreSQL's slot, and what differs between them. */
class SourceTypesTest {

    @AutoClose
    private final Deployment app = new Deployment();

    @BeforeEach
    void createTable() {
        app.database.execute("create table stock (id int primary key, qty int, weight float8)");
    }

    @Test
    void deploymentSwitchesBetweenDebeziumAndPgoutputWithoutLosingItsPlace() {
        app.set(sql("rows", "select id, qty from stock"), sql("total", "select sum(qty) from stock"));
        List<String> rows = new ArrayList<>();
        List<String> totals = new ArrayList<>(List.of("RESET", "INSERTED null"));
        int id = 0;
        for (String type : List.of("auto", "pgoutput", "auto")) {
            app.database.useSource(type);
            app.start();
            app.write("insert into stock values (" + ++id + ", 1)");
            app.stop();
            app.database.execute("insert into stock values (" + ++id + ", 1)");
        }
        app.start();
        app.write();

        for (int each = 1; each <= id; each++) {
            rows.add("INSERTED " + each + " 1");
            totals.add("UPDATED " + each);
        }
        assertThat(app.history("rows")).isEqualTo(rows);
        assertThat(app.history("total")).isEqualTo(totals);
        assertThat(app.inbox.failures).isEmpty();
    }

    @Test
    void slotOfTheOtherPluginIsRefusedWithSqlThatKeepsItsPlace() {
        app.set(sql("rows", "select id from stock"));
        app.start();
        int id = 0;
        for (String type : List.of("wal2json", "pgoutput")) {
            app.stop();
            app.database.execute("insert into stock values (" + ++id + ")");
            app.database.useSource(type);
            FailureAnalysis refusal = TestDatabase.analyse(catchThrowable(app::start));
            assertThat(refusal.getDescription()).contains("was made for", "needs " + type);

            app.database.runRemedy(refusal);
            app.start();
            app.write("insert into stock values (" + ++id + ")");
        }

        assertThat(app.history("rows")).containsExactly("INSERTED 1", "INSERTED 2", "INSERTED 3", "INSERTED 4");
        assertThat(app.inbox.failures).isEmpty();
    }

    @Test
    void whatWal2JsonWritesAsNullIsReadFromTheTable() {
        app.database.useSource("wal2json");
        app.start("rowcast.source.tables=stock");
        List<String> queries = List.of(
                "select id || ' ' || qty from stock",
                "select weight from stock where weight > 5",
                "select id from stock where weight is null",
                "select sum(weight) from stock");
        List<Mirror<Row>> mirrors = new ArrayList<>();
        List<Subscription> subscriptions = new ArrayList<>();
        for (String query : queries) {
            Mirror<Row> mirror = new Mirror<>();
            mirrors.add(mirror);
            subscriptions.add(app.rowcast().subscribe(LiveQuery.sql(query).withSnapshot(), mirror));
        }
        assertThat(subscriptions)
                .map(Subscription::tier)
                .containsExactly(Tier.MATCH, Tier.RETAIN, Tier.RETAIN, Tier.RETAIN);

        for (String write : List.of(
                "insert into stock values (1, 1, null), (2, 2, 'NaN'), (3, 3, 7.5)",
                "update stock set weight = 'Infinity' where id = 1",
                "update stock set weight = null, qty = 4 where id = 2",
                "update stock set weight = '-Infinity' where id = 1",
                "delete from stock where id < 3")) {
            app.write(write);
            for (int i = 0; i < queries.size(); i++) {
                assertThat(mirrors.get(i).texts())
                        .as(write)
                        .containsExactlyInAnyOrderElementsOf(app.database.query(queries.get(i)));
            }
        }
        assertThat(app.inbox.failures).isEmpty();
    }

    @Test
    void wal2JsonCannotRetainWithoutAKeyAndReportsNanWhereNoNullCanBe() {
        app.database.execute(
                "create table bag (n numeric); create table price (id int primary key, n numeric not null)");
        app.database.useSource("wal2json");
        app.start(sql("prices", "select n from price"), "rowcast.source.tables=bag");
        Mirror<Row> bag = new Mirror<>();
        Subscription keyless = app.rowcast().subscribe(LiveQuery.sql("select n from bag"), bag);

        app.write("insert into bag values ('NaN'), (null)", "insert into price values (1, 1.50)");
        app.write("insert into price values (2, 'NaN')");

        assertThat(keyless.reason()).contains("NULL from NaN", "no primary key");
        assertThat(bag.texts()).containsExactlyInAnyOrder("NaN", "null");
        assertThat(app.history("prices")).containsExactly("INSERTED 1.50", "INSERTED NaN");
        assertThat(app.inbox.failures).isEmpty();
    }

    @Test
    void wal2JsonIsRefusedADatabaseWhoseTextItWouldGarble() {
        ThrowawayPostgres server = ThrowawayPostgres.shared();
        server.execute("postgres", "create database latin encoding LATIN1 locale 'C' template template0");
        server.execute("latin", "create table stock (id int primary key)");
        app.database.useSource("wal2json");

        assertThatThrownBy(
                        () -> app.start("spring.datasource.url=" + server.url("latin"), "rowcast.source.tables=stock"))
                .hasStackTraceContaining("encoding is not UTF8");
    }

    @Test
    void serverWithoutWal2JsonIsExplained() {
        assumeTrue(
                PostgresPrograms.newestServer().isPresent() || PostgresPrograms.areRequired(),
                "conda-forge's PostgreSQL, which lacks the plugin, is not installed");
        try (ThrowawayPostgres server =
                        ThrowawayPostgres.start(PostgresPrograms.newestServer().orElseThrow(), Map.of());
                TestDatabase bare = new TestDatabase(server)) {
            bare.execute("create table stock (id int primary key)");

            assertThat(bare.failureOf(new RecordingSubscribers("stock"), "rowcast.source.type=wal2json")
                            .getDescription())
                    .contains("does not have the output plugin wal2json");

            bare.execute("alter system set output_plugin_libraries = pgoutput", "select pg_reload_conf()");
            Applications.eventually(
                    () -> assertThat(bare.query("show output_plugin_libraries")).containsExactly("pgoutput"));
            assertThat(bare.failureOf(new RecordingSubscribers("stock"), "rowcast.source.type=wal2json")
                            .getDescription())
                    .contains("does not allow the output plugin wal2json");
        }
    }

    @Test
    void pgoutputServesNamesThatDebeziumMisreads() {
        app.database.execute("create table \"it''s\" (id int primary key, n int, \"N\" int)");
        app.database.useSource("pgoutput");
        app.start(sql("rows", "select \"N\", n from \"it''s\""));

        app.write("insert into \"it''s\" values (1, 2, 3)");

        assertThat(app.history("rows")).containsExactly("INSERTED 3 2");
    }
}
