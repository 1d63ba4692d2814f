package io.rowcast.spring.internal.store;

import static io.rowcast.spring.internal.store.Site.bytes;
import static io.rowcast.spring.internal.store.Site.segment;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.spring.internal.setup.postgres.DirectConnections;
import io.rowcast.spring.internal.store.CuttingProxy.Moment;
import io.rowcast.spring.internal.store.Site.Product;
import io.rowcast.spring.internal.store.database.Failures;
import io.rowcast.spring.internal.store.database.PostgresDatabase;
import io.rowcast.spring.internal.store.database.StoreDatabase;
import io.rowcast.spring.internal.store.database.StoreException;
import io.rowcast.spring.internal.store.database.StoreException.Kind;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CommitTest {

    /** More than a commit holds back. */
    private static final int LARGE = 9 << 20;

    @TempDir
    Path folder;

    @Test
    void commitThatIsCutOffTakesEffectOnceWhenItIsRepeated() throws Exception {
        int port = ThrowawayPostgres.shared().port();
        try (CuttingProxy proxy = new CuttingProxy(port);
                Site site = new Site(Product.POSTGRESQL, folder)) {
            String url = site.url.replace(":" + port, ":" + proxy.port());
            Store store = site.open(Site.stores(url, "shop", 2, Site.TIMEOUT, false));
            Head head = store.claim();
            for (Moment moment : Moment.values()) {
                for (int size : moment == Moment.REQUEST_DELAYED ? List.of(1) : List.of(1, LARGE)) {
                    Head before = head;
                    long sequence = head.revision() + 1;
                    String position = "position " + sequence;
                    Consumer<Store.Writer> contents = writer -> {
                        writer.append(segment(1, sequence, sequence));
                        writer.put("state", bytes("size"), new byte[size]);
                        writer.put("state", bytes("last"), bytes(position));
                    };
                    proxy.cut(moment, position);

                    fails(Kind.UNAVAILABLE, "unavailable", () -> store.commit(before, position, "db", contents));
                    assertThat(store.head().revision())
                            .isEqualTo(moment == Moment.AFTER_COMMIT ? sequence : sequence - 1);
                    head = store.commit(before, position, "db", contents);
                    if (moment == Moment.REQUEST_DELAYED) {
                        proxy.release();
                    }

                    assertThat(head)
                            .isEqualTo(new Head(sequence, 1, position, "db"))
                            .isEqualTo(store.head());
                    assertThat(store.ledger().read(1, 1, 1000)).hasSize((int) sequence);
                    assertThat(Site.contents(store).get("state/last")).isEqualTo(position);
                }
            }

            // Whose commit it was cannot be told once another has claimed the store.
            Head last = head;
            proxy.cut(Moment.AFTER_COMMIT, "the end");
            fails(Kind.UNAVAILABLE, "unavailable", () -> store.commit(last, "the end", "db", writer -> {}));
            assertThat(site.open(2).claim().position()).isEqualTo("the end");
            fails(Kind.CONFLICT, "another owner", () -> store.commit(last, "the end", "db", writer -> {}));
        }
    }

    @ParameterizedTest
    @EnumSource
    void formerOwnerCommitsNothing(Product product) {
        try (Site site = new Site(product, folder)) {
            Store former = site.open(2);
            Store heir = site.open(2);
            assertThat(former.head()).isEqualTo(new Head(0, 0, null, null));
            Head stale = former.claim();
            Head first = Site.commit(former, stale, writer -> writer.put("a", bytes("k"), bytes("1")));
            fails(Kind.CONFLICT, "revision 0", () -> Site.commit(former, stale, writer -> {}));

            Head claimed = heir.claim();
            assertThat(claimed).isEqualTo(new Head(1, 2, "0/1", "db"));
            for (int size : List.of(1, LARGE)) {
                fails(
                        Kind.CONFLICT,
                        "another owner",
                        () -> Site.commit(former, first, writer -> {
                            writer.append(segment(1, 1, 1));
                            writer.put("a", bytes("k"), new byte[size]);
                        }));
            }
            fails(Kind.CONFLICT, "another owner", () -> Site.contents(former));

            assertThat(Site.commit(heir, claimed, writer -> {}).revision()).isEqualTo(2);
            assertThat(Site.contents(heir)).isEqualTo(Map.of("a/k", "1"));
            assertThat(heir.ledger().extent(1).lastSequence()).isZero();
            assertThat(heir.keySecret()).isEqualTo(former.keySecret());
        }
    }

    @ParameterizedTest
    @EnumSource
    void racingOwnersLoseNoAcknowledgedCommit(Product product) throws Exception {
        try (Site site = new Site(product, folder)) {
            Set<String> acknowledged = ConcurrentHashMap.newKeySet();
            List<Store> owners = List.of(site.open(4), site.open(4));
            List<FutureTask<Boolean>> races = new ArrayList<>();
            for (Store owner : owners) {
                races.add(new FutureTask<>(() -> race(owner, "owner" + owners.indexOf(owner), acknowledged), true));
            }
            races.forEach(race -> new Thread(race).start());
            for (FutureTask<Boolean> race : races) {
                race.get();
            }

            Store store = owners.get(0);
            assertThat(store.claim().revision()).isEqualTo(acknowledged.size()).isPositive();
            assertThat(Site.contents(store).keySet()).isEqualTo(acknowledged);
        }
    }

    private static void race(Store store, String name, Set<String> acknowledged) {
        for (int round = 0; round < 15; round++) {
            Head head = store.claim();
            try {
                for (int i = 0; i < 10; i++) {
                    String state = name + "." + round + "." + i;
                    head = Site.commit(store, head, writer -> writer.put(state, bytes("k"), bytes("v")));
                    acknowledged.add(state + "/k");
                }
            } catch (StoreException e) {
                assertThat(e.kind() == Kind.CONFLICT || Failures.isContention(e))
                        .as(e.getMessage())
                        .isTrue();
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void contentsThatThrowLeaveNothingBehind(Product product) {
        try (Site site = new Site(product, folder)) {
            Store store = site.open(2);
            Head head = store.claim();
            assertThatThrownBy(() -> Site.commit(store, head, writer -> {
                        writer.put("a", bytes("k"), new byte[LARGE]);
                        throw new IllegalStateException("The journal is unreadable");
                    }))
                    .hasMessage("The journal is unreadable");

            Site.commit(store, head, writer -> writer.put("a", bytes("other"), bytes("1")));
            assertThat(Site.contents(store)).containsOnlyKeys("a/other");
        }
    }

    @Test
    void claimOutlastsAnOwnerThatHangsInItsCommit() throws Exception {
        try (Site site = new Site(Product.POSTGRESQL, folder)) {
            Store hanging = site.open(Site.stores(site.url, "shop", 2, Duration.ofSeconds(3), false));
            Store heir = site.open(2);
            Head head = hanging.claim();
            fails(
                    Kind.UNAVAILABLE,
                    "unavailable",
                    () -> Site.commit(hanging, head, writer -> {
                        writer.put("a", bytes("k"), new byte[LARGE]);
                        assertThat(heir.claim().revision()).isZero();
                    }));
            assertThat(Site.contents(heir)).isEmpty();
        }
    }

    @Test
    void storeThatWasPutBackIsAConflict() throws Exception {
        try (Site site = new Site(Product.POSTGRESQL, folder)) {
            Store store = site.open(2);
            Head claimed = store.claim();
            site.execute("create table backup as select * from #shard");
            Head head = Site.commit(store, claimed, writer -> {});
            site.execute("delete from #shard; insert into #shard select * from backup");

            fails(Kind.CONFLICT, "backup", () -> Site.commit(store, head, writer -> {}));
        }
    }

    @Test
    void commitsAreSynchronousAndNeverWaitForRowcastItself() throws Exception {
        try (Site site = new Site(Product.POSTGRESQL, folder)) {
            site.execute("alter database " + site.database + " set synchronous_commit = off");
            assertThat(synchronousCommit(site.url)).isEqualTo("on");
            site.execute("alter database " + site.database + " set synchronous_commit = local");
            assertThat(synchronousCommit(site.url)).isEqualTo("local");
        }
        try (ThrowawayPostgres server = ThrowawayPostgres.start(Map.of("synchronous_standby_names", "rowcast"))) {
            String url = server.url("postgres");
            assertThat(synchronousCommit(url)).isEqualTo("local");
            try (Store store = Site.stores(url, "shop", 2, Site.TIMEOUT, false).open()) {
                assertThat(Site.commit(store, store.claim(), writer -> {}).revision())
                        .isEqualTo(1);
            }
        }
    }

    @Test
    void absentStandbyIsNamed() {
        try (ThrowawayPostgres server = ThrowawayPostgres.start(Map.of("synchronous_standby_names", "replica1"))) {
            Stores stores = Site.stores(server.url("postgres"), "shop", 2, Duration.ofSeconds(3), false);
            String cause = "waiting for a synchronous standby, since synchronous_standby_names is 'replica1'";

            fails(Kind.UNAVAILABLE, cause, stores::open);
            // This one waits for the locks of the first one's commit.
            fails(Kind.UNAVAILABLE, cause, stores::open);
        }
    }

    private static String synchronousCommit(String url) throws SQLException {
        StoreDatabase database = new PostgresDatabase(new DirectConnections(url, Properties::new), Site.TIMEOUT);
        try (Connection connection = database.connect(Site.TIMEOUT);
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("show synchronous_commit")) {
            row.next();
            return row.getString(1);
        }
    }

    static void fails(Kind kind, String message, ThrowingCallable call) {
        assertThatThrownBy(call)
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(
                        StoreException.class, e -> assertThat(e.kind()).isEqualTo(kind));
    }
}
