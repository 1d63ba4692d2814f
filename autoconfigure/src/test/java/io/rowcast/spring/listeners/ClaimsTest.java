package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.assertRefused;
import static io.rowcast.spring.listeners.Applications.eventually;
import static io.rowcast.spring.listeners.Deployment.option;
import static io.rowcast.spring.listeners.Deployment.sql;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.spring.DurableSubscriptions;
import io.rowcast.spring.Subscribe;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.internal.source.Cluster;
import io.rowcast.spring.listeners.Fleet.Instance;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;

/** Durable subscriptions with several instances, of which the first owns every shard. */
class ClaimsTest {

    private static final String IDS = "select id from orders";
    private static final String WATCHED = "rowcast.source.tables=orders";

    private final Fleet fleet = new Fleet();

    @BeforeEach
    void createTables() {
        fleet.database.execute(
                "create table orders (id int primary key, status text default 'PAID')",
                "create table shipment (order_id int, instance text)");
    }

    @AfterEach
    void stop() {
        fleet.close();
    }

    @Test
    void eachChangeIsHandledOnceWhileInstancesComeAndGo() {
        Instance holder = fleet.start("holder", List.of(), WATCHED);
        Instance first = fleet.start("first", List.of(Shipping.class), sql("ids", IDS));
        Instance second = fleet.start("second", List.of(Shipping.class), sql("ids", IDS));
        order(1, 5);
        holder.sync();
        assertThat(fleet.takers("ids")).hasSize(5).containsOnly("first");
        eventually(() -> assertThat(holder.status("shipping").claimed()).isTrue());

        order(6, 40);
        first.stop();
        order(41, 50);
        second.sync();
        assertThat(fleet.takers("ids")).hasSize(50).endsWith("second");

        order(51, 90);
        holder.stop();
        order(91, 100);
        second.takeOver();

        List<String> all =
                IntStream.rangeClosed(1, 100).mapToObj(String::valueOf).toList();
        assertThat(fleet.database.query("select order_id from shipment order by 1"))
                .isEqualTo(all);
        assertThat(fleet.history("ids"))
                .isEqualTo(all.stream().map(id -> "INSERTED " + id).toList());
        eventually(() -> assertThat(second.status("shipping").backlogBytes()).isZero());
    }

    @Test
    void aStoreInAnotherDatabaseServesThemThroughALostLeaseAndAStop() {
        String[] properties = {
            sql("ids", IDS), "rowcast.store.url=" + fleet.anotherDatabase().url()
        };
        Instance deposed = fleet.start("deposed", List.of(), properties);
        Instance next = fleet.start("next", List.of(), properties);
        List.of(deposed, next).forEach(one -> one.subscribe("mine", IDS + " where id > 1"));
        fleet.refused.add(1);
        order(1, 5);
        next.sync();

        // Nothing ends its connections to the store.
        eventually(() -> {
            Cluster.Standing seen = next.context().getBean(Cluster.class).standing();
            if (!seen.isHolder()) {
                fleet.database.query(
                        "select pg_terminate_backend(" + seen.holder().split(" ")[1] + ")");
            }
            assertThat(seen.isHolder()).isTrue();
        });
        order(6, 10);
        next.takeOver();
        deposed.syncThroughRestart();
        next.stop();
        order(11, 15);
        deposed.takeOver();
        fleet.refused.clear();

        assertThat(deposed.operator().retryAll("ids")).isOne();
        List<String> all =
                IntStream.rangeClosed(2, 15).mapToObj(id -> "INSERTED " + id).toList();
        assertThat(fleet.history("ids").stream().distinct())
                .startsWith(all.toArray(String[]::new))
                .endsWith("INSERTED 1");
        assertThat(fleet.history("mine").stream().distinct()).isEqualTo(all);
        assertThat(fleet.database.query("select 1 from pg_namespace where nspname = 'rowcast_store'"))
                .isEmpty();
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void rollingDeployEditsAndRenamesOnceAndCanBeRolledBack(CapturedOutput log) {
        String[] old = {sql("paid", IDS), sql("before", IDS)};
        String[] next = {
            sql("paid", "select id, status from orders"), sql("after", IDS), option("after", "former-ids", "before")
        };
        Instance oldHolder = fleet.start("old", List.of(), old);
        order(1, 1);
        oldHolder.sync();

        Instance upgraded = fleet.start("new", List.of(), next);
        order(2, 2);
        oldHolder.sync();
        assertThat(upgraded.status("after").id()).isEqualTo("before");
        assertThat(log).doesNotContain("no longer declares");
        oldHolder.stop();
        upgraded.takeOver();
        assertThat(upgraded.operator().list().map(DurableSubscriptions.Status::id))
                .containsExactly("after", "paid");

        // The old version comes back while the new one runs, and changes nothing.
        Instance restarted = fleet.start("old", List.of(), old);
        order(3, 3);
        restarted.sync();
        assertThat(restarted.operator().list().map(DurableSubscriptions.Status::id))
                .containsExactly("after", "paid");

        // Nor does it while the lease passes on, to whichever of them.
        Instance last = fleet.start("new", List.of(), next);
        upgraded.stop();
        order(4, 4);
        last.syncThroughRestart();
        restarted.syncThroughRestart();

        last.stop();
        restarted.takeOver();
        order(5, 5);
        restarted.sync();

        assertThat(fleet.history("paid"))
                .containsExactly("INSERTED 1", "INSERTED 2 PAID", "INSERTED 3 PAID", "INSERTED 4 PAID", "INSERTED 5");
        assertThat(fleet.takers("paid")).containsExactly("old", "new", "new", "new", "old");
        assertThat(fleet.history("before", "after"))
                .containsExactly("INSERTED 1", "INSERTED 2", "INSERTED 3", "INSERTED 4", "INSERTED 5");
        eventually(() ->
                assertThat(restarted.operator().list()).hasSize(2).allMatch(DurableSubscriptions.Status::claimed));

        fleet.start("careless", List.of(), sql("paid", IDS), sql("renamed", IDS));
        assertThat(log).containsPattern("adds the subscriptions .renamed. and no longer declares .(before|after).");
    }

    @Test
    void subscriptionsAreMadeAndOperatedFromAnyInstance() {
        Instance holder = fleet.start("holder", List.of(), WATCHED);
        Instance listening = fleet.start("listening", List.of(), sql("ids", IDS), option("ids", "snapshot", true));
        Instance other = fleet.start("other", List.of(), WATCHED);

        parkedChangesAreDealtWithByTheirClaimant(holder, other);
        commandsReachTheOwner(other);
        consumersStandByAndEdit(holder, other);

        listening.stop();
        order(30, 30);
        other.sync();
        eventually(() -> assertThat(other.status("ids").claimed()).isFalse());
        assertThat(other.status("ids").backlogBytes()).isPositive();
        assertThat(holder.health("unclaimed")).isEqualTo("[ids]");
        eventually(() -> assertThat(other.health("unclaimed")).isEqualTo("[ids]"));
        other.operator().delete("ids");
        assertThat(holder.operator().list()).isEmpty();
        assertRefused(() -> other.operator().resume("ids"), "UNKNOWN_SUBSCRIPTION", "ids");
    }

    private void parkedChangesAreDealtWithByTheirClaimant(Instance holder, Instance other) {
        fleet.refused.addAll(List.of(1, 2));
        order(1, 3);
        other.sync();
        assertThat(fleet.history("ids")).containsExactly("RESET", "INSERTED 3");
        for (Instance any : List.of(holder, other)) {
            assertThat(any.status("ids").parked()).isEqualTo(2);
            eventually(() -> assertThat(any.status("ids").failure())
                    .matches(failure -> failure != null && failure.code().equals("PARKED")));
        }
        List<DurableSubscriptions.Parked> parked = other.operator().parked("ids", 10);
        assertThat(parked).extracting(one -> one.change().row().get("id")).containsExactly(1, 2);

        assertThat(other.operator().retryAll("ids")).isZero();
        fleet.refused.clear();
        assertThat(other.operator().retry(parked.get(0))).isTrue();
        assertThat(holder.operator().discard(parked.get(1))).isTrue();

        assertThat(fleet.history("ids")).containsExactly("RESET", "INSERTED 3", "INSERTED 1");
        eventually(() -> assertThat(holder.status("ids").failure()).isNull());
    }

    private void commandsReachTheOwner(Instance other) {
        assertRefused(() -> other.operator().delete("ids"), "STILL_DECLARED", "ids");
        assertRefused(() -> other.subscribe("ids", IDS), "DUPLICATE_ID", "ids");
        assertThat(other.operator().dismissGap("ids")).isFalse();

        other.operator().pause("ids");
        fleet.database.execute("delete from orders where id < 3");
        assertThat(other.status("ids").paused()).isTrue();
        assertRefused(() -> other.rowcast().sync(Duration.ofMillis(500)), "TIMEOUT", "after");
        assertThat(fleet.history("ids")).hasSize(3);

        other.operator().resume("ids");
        other.sync();
        other.operator().rebuild("ids");
        other.sync();
        assertThat(fleet.history("ids")).endsWith("DELETED 1", "DELETED 2", "RESET", "INSERTED 3");
        assertThat(fleet.takers("ids")).containsOnly("listening");
    }

    private void consumersStandByAndEdit(Instance holder, Instance other) {
        Subscription first = other.subscribe("mine", IDS);
        order(20, 20);
        holder.sync();
        Subscription second = holder.subscribe("mine", IDS);
        order(21, 21);
        holder.sync();
        first.close();
        order(22, 22);
        other.sync();

        Subscription edited = other.subscribe("mine", "select id, status from orders");
        order(23, 23);
        holder.sync();
        assertThat(second.failure().code()).isEqualTo("SUPERSEDED");
        assertThat(fleet.history("mine"))
                .containsExactly("INSERTED 20", "INSERTED 21", "INSERTED 22", "INSERTED 23 PAID");
        assertThat(fleet.takers("mine")).containsExactly("other", "other", "holder", "other");

        second.close();
        edited.delete();
        assertThat(holder.operator().find("mine")).isEmpty();
    }

    /** Each in a transaction of its own. */
    private void order(int from, int through) {
        fleet.database.execute(IntStream.rangeClosed(from, through)
                .mapToObj(id -> "insert into orders values (" + id + ")")
                .toArray(String[]::new));
    }

    static class Shipping {

        private final JdbcTemplate jdbc;
        private final Fleet.Recorder recorder;

        Shipping(JdbcTemplate jdbc, Fleet.Recorder recorder) {
            this.jdbc = jdbc;
            this.recorder = recorder;
        }

        @Subscribe(id = "shipping", sql = "select id from orders where status = 'PAID'")
        @Transactional
        void ship(Change<Integer> change) {
            jdbc.update("insert into shipment values (?, ?)", change.row(), recorder.instance());
        }
    }
}
