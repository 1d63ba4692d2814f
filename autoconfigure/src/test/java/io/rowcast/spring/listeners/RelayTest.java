package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.eventually;
import static io.rowcast.spring.listeners.Deployment.option;
import static io.rowcast.spring.listeners.Deployment.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Row;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.internal.source.CaptureState;
import io.rowcast.throwaway.mysql.Product;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** Session-bound subscriptions on instances that have only the database between them. */
class RelayTest {

    private static final String TABLE = "create table plant (id int primary key, name text)";
    private static final String PLANTS = "select id, name from plant";
    private static final String[] LISTENING = {sql("plants", PLANTS), option("plants", "scope", "instance")};
    private static final String WATCHING = "rowcast.source.tables=plant";
    private static final String RELAY = "rowcast_store.rowcast_relay";

    private final TestDatabase database = new TestDatabase();

    @BeforeEach
    void createTables() {
        database.useSource("pgoutput");
        database.execute(TABLE);
    }

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void threeStartAtOnceAndMissNothingThroughTwoTakeovers() {
        List<Replica> running = Replica.atOnce(3, database, LISTENING);
        assertThat(running).extracting(Replica::state).containsOnly(CaptureState.CAPTURING);
        assertThat(database.slot("active")).containsExactly("t");

        List<String> expected = List.of("INSERTED 3 fern", "INSERTED 2 fern", "INSERTED 1 fern");
        database.execute("insert into plant values (3, 'fern')");
        while (running.size() > 1) {
            List<Replica> holders = running.stream().filter(Replica::isHolder).toList();
            assertThat(holders).hasSize(1);
            holders.get(0).close();
            List<Replica> left =
                    running.stream().filter(one -> !holders.contains(one)).toList();
            database.execute("insert into plant values (" + left.size() + ", 'fern')");
            for (Replica one : left) {
                assertThat(one.history("plants")).isEqualTo(expected.subList(0, 4 - left.size()));
                assertThat(one.failures()).isEmpty();
            }
            running = left;
        }
        assertThat(database.query("select source from rowcast_store.rowcast_source"))
                .isEmpty();
    }

    @Test
    void nothingIsRelayedButWhileAFollowerSubscribes() {
        Replica holder = new Replica(database, WATCHING);
        assertThat(database.query("select nspname from pg_namespace where nspname = 'rowcast_store'"))
                .isEmpty();
        Replica follower = new Replica(database, WATCHING);
        database.execute("insert into plant values (1, 'fern')");
        holder.sync();
        assertThat(database.query("select bool_and(opening) from " + RELAY)).containsExactly("t");

        Mirror<Row> plants = new Mirror<>();
        Subscription first = follower.rowcast().subscribe(LiveQuery.sql(PLANTS).withSnapshot(), plants);
        database.execute("update plant set name = 'ivy'", "truncate plant", "insert into plant values (2, 'moss')");
        follower.rowcast().sync(Applications.PATIENCE);
        assertThat(plants.texts()).containsExactly("2 moss");

        first.close();
        eventually(() -> assertThat(database.query("select wants_rows from rowcast_store.rowcast_reader"))
                .containsExactly("f"));
        database.execute("insert into plant values (3, 'fern')");
        holder.sync();
        Mirror<Row> later = new Mirror<>();
        follower.rowcast().subscribe(LiveQuery.sql("select count(*) from plant"), later);
        database.execute("insert into plant values (4, 'ivy')");
        follower.rowcast().sync(Applications.PATIENCE);
        assertThat(later.texts()).containsExactly("3");
        assertThat(follower.failures()).isEmpty();

        follower.close();
        eventually(
                () -> assertThat(database.query("select opening from " + RELAY)).containsExactly("t"));
    }

    @Test
    void theHolderCapturesWhatANewerReleaseNeeds() {
        Replica holder = new Replica(database, LISTENING);
        Replica older = new Replica(database, LISTENING);
        database.execute("create table shelf (id int primary key)", "create unlogged table scrap (id int primary key)");
        assertThatThrownBy(() -> new Replica(database, "rowcast.source.tables=scrap"))
                .hasStackTraceContaining("Rowcast cannot watch public.scrap");

        Replica newer =
                new Replica(database, sql("shelves", "select id from shelf"), option("shelves", "scope", "instance"));
        database.execute("insert into shelf values (1); insert into plant values (1, 'fern')");
        assertThat(newer.history("shelves")).containsExactly("INSERTED 1");
        assertThat(holder.history("plants")).containsExactly("INSERTED 1 fern");

        holder.close();
        database.execute("insert into shelf values (2); insert into plant values (2, 'ivy')");
        assertThat(newer.history("shelves")).containsExactly("INSERTED 1", "INSERTED 2");
        assertThat(older.history("plants")).containsExactly("INSERTED 1 fern", "INSERTED 2 ivy");
        assertThat(database.query("select tablename from pg_publication_tables"))
                .containsExactlyInAnyOrder("plant", "shelf");
    }

    @Test
    void aFollowerGoesOnThroughASchemaChange() {
        new Replica(database, LISTENING);
        Replica follower = new Replica(database, LISTENING);
        database.execute(
                "insert into plant values (1, 'fern')",
                "alter table plant add zone int",
                "insert into plant values (2, 'ivy', 4)");
        assertThat(follower.history("plants")).containsExactly("INSERTED 1 fern", "INSERTED 2 ivy");

        Mirror<Row> zones = new Mirror<>();
        follower.rowcast().subscribe(LiveQuery.sql("select id, zone from plant"), zones);
        database.execute("insert into plant values (3, 'moss', 5)");
        follower.sync();
        assertThat(zones.history()).containsExactly("INSERTED 3 5");
    }

    @Test
    void aFollowerThatFallsBehindHasAGapAndHoldsUpNobody() throws SQLException {
        Replica holder = new Replica(database, WATCHING, "rowcast.cluster.relay-size=1MB");
        Replica follower = new Replica(database, LISTENING);
        try (Connection blocking = database.begin("select from rowcast_store.rowcast_reader for update")) {
            eventually(() -> assertThat(database.query("select pid from pg_stat_activity"
                            + " where wait_event_type = 'Lock' and datname = current_database()"))
                    .hasSize(1));
            database.execute("insert into plant select n, repeat('x', 1000) from generate_series(1, 3000) n");
            holder.sync();
            eventually(() -> assertThat(database.query(
                            "select min(start_byte) > 1500000 and sum(length(payload))" + " < 1500000 from " + RELAY))
                    .containsExactly("t"));
            blocking.rollback();
        }
        eventually(() -> assertThat(follower.failures()).containsExactly("plants GAP"));

        database.execute("insert into plant values (0, 'fern')");
        assertThat(follower.history("plants")).containsExactly("RESET", "INSERTED 0 fern");
    }

    @Test
    void aLostSlotIsAGapOnEveryInstance() {
        Replica holder = new Replica(database, LISTENING);
        Replica follower = new Replica(database, LISTENING);
        database.execute("drop publication " + database.name());

        for (Replica one : List.of(holder, follower)) {
            eventually(() -> assertThat(one.failures()).containsExactly("plants GAP"));
            one.sync();
        }
        database.execute("insert into plant values (1, 'fern')");
        assertThat(follower.history("plants")).containsExactly("RESET", "INSERTED 1 fern");
    }

    @Test
    void aFollowerWithAnotherStoreIsToldSo() {
        new Replica(database, WATCHING);
        assertThatThrownBy(() -> new Replica(
                        database, WATCHING, "rowcast.store.schema=other", "rowcast.source.setup-timeout=500ms"))
                .hasStackTraceContaining("has not answered in time")
                .satisfies(failure -> assertThat(TestDatabase.analyse(failure).getAction())
                        .contains("the same rowcast.store settings"));
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void oneThatMayNotMakeTheRelayWaitsForTheLease(CapturedOutput log) {
        String verify = "rowcast.source.setup=verify";
        new Replica(database, WATCHING).close();
        Replica holder = new Replica(database, WATCHING, verify);
        assertThatThrownBy(() -> new Replica(database, WATCHING, verify, "rowcast.source.setup-timeout=200ms"))
                .hasStackTraceContaining("a second instance, need Rowcast's tables");

        int earlier = log.length();
        CompletableFuture<Replica> next = CompletableFuture.supplyAsync(
                () -> new Replica(database, WATCHING, verify, "rowcast.source.setup-timeout=2m"),
                start -> new Thread(start).start());
        eventually(() -> assertThat(log.getAll().substring(earlier)).contains("so it waits for the lease"));
        holder.close();

        assertThat(next.join().isHolder()).isTrue();
        assertThat(database.query("select nspname from pg_namespace where nspname = 'rowcast_store'"))
                .isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void theBinaryLogIsRelayedAndTakenOverToo(Product product) throws SQLException {
        String[] counting = {
            sql("count", "select count(*) from plant"), option("count", "scope", "instance"), sql("plants", PLANTS)
        };
        try (BinlogSite site = new BinlogSite(product, TABLE);
                Replica holder = new Replica(site, counting);
                Replica follower = new Replica(site, counting)) {
            site.execute("insert into plant values (1, 'fern')");
            follower.sync();
            assertThat(follower.isHolder()).isFalse();
            assertThat(follower.inbox.of("count").texts()).containsExactly("1");

            // It loses the lease unawares, with all its connections, and comes back as a follower.
            eventually(() -> {
                String session = holder.leaseSession();
                if (holder.isHolder()) {
                    assertThatNoException().isThrownBy(() -> site.execute("kill " + session));
                }
                assertThat(follower.isHolder()).isTrue();
            });
            site.execute("insert into plant values (2, 'ivy')");
            for (Replica one : List.of(follower, holder)) {
                one.sync();
                assertThat(one.inbox.of("count").texts()).containsExactly("2");
            }

            follower.stop();
            site.execute("insert into plant values (3, 'moss')");
            holder.sync();

            assertThat(holder.isHolder()).isTrue();
            assertThat(holder.inbox.of("count").texts()).containsExactly("3");
            assertThat(Stream.of(holder, follower).flatMap(one -> one.inbox.of("plants").history().stream()))
                    .containsOnly("INSERTED 1 fern", "INSERTED 2 ivy", "INSERTED 3 moss");
        }
    }
}
