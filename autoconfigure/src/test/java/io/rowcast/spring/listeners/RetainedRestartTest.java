package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.eventually;
import static io.rowcast.spring.listeners.Deployment.option;
import static io.rowcast.spring.listeners.Deployment.sql;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.internal.durable.SourceState;
import io.rowcast.spring.internal.live.StoredStates;
import io.rowcast.spring.internal.store.CuttingProxy;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Retained rows in the store, and past their quota. */
class RetainedRestartTest {

    private static final String BEST = "select id, points from player order by points desc limit 2";
    private static final String TEAMS =
            "select t.name, max(p.points) from player p join team t on t.id = p.team group by t.name";
    private static final String CROWD = "insert into player select n, 1, -n from generate_series(100, 20000) n";

    @AutoClose
    private final Deployment app = new Deployment();

    @BeforeEach
    void createTables() {
        app.database.execute("""
                create table team (id int primary key, name text);
                create table player (id int primary key, team int, points int);
                insert into team values (1, 'red'), (2, 'blue');
                insert into player values (1, 1, 10), (2, 1, 20), (3, 2, 30), (4, 2, 5)""");
    }

    @Test
    void noTableIsReadAfterTheSnapshotNorAfterARestart() throws IOException {
        Pattern read = Pattern.compile("(?i)(from|join)\\s+(only\\s+)?\\S*(player|team)");
        AtomicInteger reads = new AtomicInteger();
        AtomicInteger nudges = new AtomicInteger();
        try (CuttingProxy proxy = new CuttingProxy(ThrowawayPostgres.shared().port())) {
            proxy.overhear(request -> {
                reads.addAndGet((int) read.matcher(request).results().count());
                nudges.addAndGet(request.contains("pg_logical_emit_message") ? 1 : 0);
            });
            String[] declared = {
                // So that each statement is sent as text, every time.
                "spring.datasource.url=jdbc:postgresql://127.0.0.1:" + proxy.port() + "/" + app.database.name()
                        + "?user=postgres&sslmode=disable&prepareThreshold=0",
                "rowcast.store.url=" + app.database.url(),
                sql("best", BEST),
                option("best", "snapshot", true),
                sql("teams", TEAMS)
            };
            app.start(declared);
            app.write();
            assertThat(reads.getAndSet(0)).as("the reads of the snapshots").isPositive();
            assertThat(nudges).hasPositiveValue();

            app.write("delete from player where id = 3", "update team set name = 'green' where id = 1");
            app.stop();
            app.database.execute("update player set points = 1 where id = 2");
            nudges.set(0);
            app.start(declared);
            app.database.execute("insert into player values (5, 2, 7)");

            eventually(() -> {
                assertThat(app.result("best")).containsExactlyInAnyOrder("1 10", "5 7");
                assertThat(app.result("teams")).containsExactlyInAnyOrder("green 10", "blue 7");
            });
            assertThat(app.history("best")).containsOnlyOnce("RESET");
            assertThat(app.history("teams")).containsOnlyOnce("RESET");
            assertThat(reads).hasValue(0);
            assertThat(nudges).as("nothing has waited for a commit").hasValue(0);
            app.stop();
        }
    }

    @Test
    void newSubscriptionsWithoutASnapshotMissNothingThoughTheApplicationStopsAtOnce() {
        LiveQuery<Row> names =
                LiveQuery.sql("select name from team order by id limit 1").durable("names");
        String[] declared = {sql("best", BEST), "rowcast.source.tables=team"};
        app.start(declared);
        app.stop();
        app.database.execute("insert into player values (5, 1, 99)");

        app.start(declared);
        app.rowcast().subscribe(names, app.inbox.of("names"));
        app.stop();
        app.database.execute("update team set name = 'green' where id = 1");

        app.start(declared);
        app.rowcast().subscribe(names, app.inbox.of("names"));
        app.write();

        assertThat(app.history("best")).containsExactlyInAnyOrder("DELETED 2 20", "INSERTED 5 99");
        assertThat(app.history("names")).containsExactly("UPDATED green");
        app.awaitFailures();
    }

    @Test
    void listsStoreTheirRowsOnceAndLeaveNothingBehind() {
        app.database.execute("insert into player select n, n % 50, n from generate_series(100, 5000) n");
        app.start("rowcast.source.tables=player");
        app.rowcast().subscribe(topTen(0), new Mirror<>());
        app.write();
        long one = storedBytes();
        for (int list = 1; list < 20; list++) {
            app.rowcast().subscribe(topTen(list), app.inbox.of("top" + list));
        }
        app.write();
        assertThat(storedBytes()).isLessThan(one * 5 / 4);

        app.start("rowcast.source.tables=player");
        app.operator().delete("top0");
        app.rowcast().subscribe(topTen(7), app.inbox.of("top7"));
        app.write("delete from player where id = 4990");
        assertThat(app.history("top7")).hasSize(13).endsWith("DELETED 4990", "INSERTED 4983");

        app.operator().list().toList().forEach(list -> app.operator().delete(list.id()));
        assertThat(StoredStates.of(app.application())).containsOnlyKeys(SourceState.NAME);
    }

    @Test
    void editsRenamesAndGapsLeaveTheResultsExact() {
        String snapshot = option("best", "snapshot", true);
        app.start(sql("best", BEST), snapshot, sql("old", TEAMS));
        app.write();
        app.stop();
        app.inbox.rename("old", "teams");
        app.database.execute("update player set points = 40 where id = 4");

        String[] declared = {
            sql("best", BEST.replace("desc", "asc")),
            snapshot,
            sql("teams", TEAMS),
            option("teams", "former-ids", "old")
        };
        app.start(declared);
        app.write();
        assertThat(app.result("best")).containsExactlyInAnyOrder("1 10", "2 20");
        assertThat(app.history("teams")).containsOnlyOnce("RESET").endsWith("UPDATED blue 40");

        app.stop();
        app.database.execute(
                "drop table team; create table team (id int primary key, name text); insert into team values (2, 'new')");
        app.start(declared);
        app.write();
        app.awaitFailures("teams GAP");
        assertThat(app.result("teams")).containsExactly("new 40");

        app.stop();
        app.database.execute(
                "select pg_drop_replication_slot('" + app.database.name() + "')",
                "delete from player where id in (1, 4); update team set name = 'newer'");
        app.start(declared);
        app.write();
        app.awaitFailures("teams GAP", "teams GAP", "best GAP");
        assertThat(app.result("best")).containsExactlyInAnyOrder("2 20", "3 30");
        assertThat(app.result("teams")).containsExactly("newer 30");

        app.start(sql("best", "select id from team"));
        app.operator().delete("teams");
        assertThat(StoredStates.of(app.application()).keySet()).noneMatch(state -> state.startsWith("rows."));
    }

    @Test
    void renamedEnumLabelResetsTheResultsThatHoldItAndANewOneDoesNot() {
        app.database.execute("""
                create type role as enum ('keeper', 'striker');
                create type foot as enum ('left', 'right');
                alter table player add role role default 'keeper';
                alter table team add feet foot[] default '{{left}}'""");
        app.set(
                sql("first", "select id, role from player order by role, id limit 1"),
                option("first", "snapshot", true),
                sql("feet", "select distinct feet from team"),
                option("feet", "snapshot", true),
                sql("roles", "select role, count(*) from player group by role"));
        app.start();
        app.write();
        app.stop();
        app.database.execute("alter type role add value 'coach' before 'keeper'");
        app.start();
        app.write("update player set role = 'coach' where id = 2");
        assertThat(app.history("first")).containsOnlyOnce("RESET");
        assertThat(app.history("roles")).containsOnlyOnce("RESET");

        app.stop();
        app.database.execute(
                "alter type role rename value 'coach' to 'trainer'", "alter type foot rename value 'left' to 'port'");
        app.start();
        app.write();

        assertThat(app.result("first")).containsExactly("2 trainer");
        assertThat(app.result("roles")).containsExactlyInAnyOrder("trainer 1", "keeper 3");
        assertThat(app.result("feet")).containsExactly("[[port]]");
    }

    @Test
    void pastItsQuotaOneIsRereadAndOneStopsUntilItIsResumed() {
        String[] declared = {
            "rowcast.retained.max-size=100KB",
            sql("lenient", BEST),
            option("lenient", "snapshot", true),
            option("lenient", "allow-reread", true),
            sql("strict", BEST),
            option("strict", "snapshot", true),
            sql("small", "select max(id) from team")
        };
        app.start(declared);
        Mirror<Row> own = new Mirror<>();
        Subscription runTime =
                app.rowcast().subscribe(LiveQuery.sql(BEST).withSnapshot().id("own"), own);
        app.write();
        assertThat(runTime.tier()).isEqualTo(Tier.RETAIN);
        assertThat(app.health().getDetails()).doesNotContainKeys("reread", "failing");

        app.write(CROWD, "update player set points = 50 where id = 1; insert into team values (3, 'green')");

        assertThat(runTime.tier()).isEqualTo(Tier.REREAD);
        assertThat(runTime.reason()).contains("quota");
        assertThat(runTime.failure()).isNull();
        assertThat(own.texts()).containsExactlyInAnyOrder("1 50", "3 30");
        assertThat(app.result("lenient")).containsExactlyInAnyOrder("1 50", "3 30");
        assertThat(app.result("small")).containsExactly("3");
        assertThat(app.detail("reread")).contains("lenient=", "own=", "quota").doesNotContain("small", "strict");
        app.awaitFailures("strict QUOTA_EXCEEDED");
        SubscriptionFailure stop = app.status("strict").failure();
        assertThat(stop.message()).contains("rowcast.retained.max-size").doesNotContain("rowcast.delivery.quota");

        app.start(declared);
        app.write("delete from player where id >= 100 or id = 3");
        assertThat(app.detail("failing")).isEqualTo("{strict=QUOTA_EXCEEDED}");
        assertThat(app.status("strict").failure().position()).isEqualTo(stop.position());
        assertThat(app.result("strict")).as("its last valid result").containsExactlyInAnyOrder("3 30", "2 20");
        assertThat(app.result("lenient")).containsExactlyInAnyOrder("1 50", "2 20");

        app.operator().resume("strict");
        app.write();
        assertThat(app.result("strict")).containsExactlyInAnyOrder("1 50", "2 20");
        assertThat(app.detail("failing")).isEqualTo("{strict=GAP}");
    }

    @Test
    void oneThatNeverFitsMissesNoCommitAfterSubscribeReturns() {
        app.database.execute(CROWD);
        app.start(
                "rowcast.retained.max-size=100KB",
                sql("most", "select max(points) from player"),
                option("most", "allow-reread", true));
        app.write();
        assertThat(app.result("most")).as("once sync has returned").containsExactly("30");

        for (int id = 1; id <= 4; id++) {
            LiveQuery<Row> best =
                    LiveQuery.sql("select id from player where id <> ? order by points desc limit 1", -id);
            Mirror<Row> changes = new Mirror<>();
            try (Subscription subscription =
                    app.rowcast().subscribe(id % 2 == 0 ? best : best.durable("best" + id), changes)) {
                app.write("update player set points = 100 + id where id = " + id);

                assertThat(subscription.tier()).isEqualTo(Tier.REREAD);
                assertThat(changes.history()).hasSize(2).contains("INSERTED " + id);
            }
        }
        app.awaitFailures();
    }

    @Test
    void higherLimitMendsOneThatNeverFitted() {
        app.database.execute(CROWD);
        app.set(sql("best", BEST), option("best", "snapshot", true));
        app.start("rowcast.retained.max-total-size=100KB");
        app.write();
        assertThat(app.detail("failing")).isEqualTo("{best=QUOTA_EXCEEDED}");

        app.operator().resume("best");
        app.write();
        assertThat(app.detail("failing")).as("its rows are still too many").isEqualTo("{best=QUOTA_EXCEEDED}");

        app.start();
        app.write();
        app.operator().dismissGaps();
        assertThat(app.result("best")).containsExactlyInAnyOrder("3 30", "2 20");
        assertThat(app.health().getDetails()).doesNotContainKey("failing");
    }

    private static LiveQuery<Row> topTen(int offset) {
        return LiveQuery.sql("select id from player order by points desc limit 10 offset ?", offset)
                .withSnapshot()
                .durable("top" + offset);
    }

    private long storedBytes() {
        return StoredStates.of(app.application()).values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }
}
