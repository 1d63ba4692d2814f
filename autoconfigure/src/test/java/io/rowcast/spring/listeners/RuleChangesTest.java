package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.PATIENCE;
import static io.rowcast.spring.listeners.Applications.assertRefused;
import static io.rowcast.spring.listeners.Applications.eventually;
import static io.rowcast.spring.listeners.Tenants.OWN;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Caller;
import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import io.rowcast.engine.Query;
import io.rowcast.engine.StoredBatch;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.live.DurableFeed;
import io.rowcast.spring.internal.live.Feed;
import io.rowcast.spring.internal.live.Feeds;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Grants, roles and policies change while subscriptions run. Each test has a table of its own. */
class RuleChangesTest {

    private static final int TABLES = 24;
    private static final Deployment APP = new Deployment();
    private static final Tenants TENANTS = new Tenants(APP.database);
    private static final Caller ANN = TENANTS.caller("ann");

    private static int used;

    private final List<Subscription> opened = new ArrayList<>();
    private final String table = "letter" + used++;
    private final String ids = "select id from " + table;

    @BeforeAll
    static void start() {
        List<String> tables =
                IntStream.range(0, TABLES).mapToObj(i -> "letter" + i).toList();
        tables.forEach(table -> TENANTS.createLetters(table, "using (" + OWN + ")"));
        APP.database.execute("""
                create table member (subject text, team text, primary key (subject, team));
                insert into member values ('ann', 'bob');
                create table stranger (subject text primary key);
                create table locked (id int primary key);
                alter table locked enable row level security;
                create policy some_rows on locked using (id > 0);
                grant select on member, stranger to %s""".formatted(TENANTS.role));
        APP.start(
                "rowcast.source.tables=member," + String.join(",", tables),
                "rowcast.reads.rules-interval=100ms",
                "rowcast.reads.rules-max-age=2s");
    }

    @AfterAll
    static void stop() {
        APP.close();
    }

    @BeforeEach
    void fill() {
        write("insert into $t values (1, 'ann', 'a'), (2, 'bob', 'b')");
    }

    @AfterEach
    void clear() {
        opened.forEach(Subscription::delete);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void changedPolicyResynchronisesThroughEveryTier(boolean durable) {
        Mirror<Row> ann = Mirror.allowingDiscards();
        Mirror<Row> count = Mirror.allowingDiscards();
        Subscription subscription = subscribe(letters(durable), ann);
        subscribe(LiveQuery.sql("select count(*) from " + table).as(ANN), count);
        write();
        List<Tier> tiers = new ArrayList<>();
        int id = 10;
        for (String policy : List.of(
                "tenant in (select team from member where subject = current_setting('app.tenant'))",
                "tenant = 'ann' and now() is not null",
                "tenant = 'bob'")) {
            write("alter policy own on $t using (" + policy + ")");
            write("insert into $t values (" + id++ + ", 'ann', ''), (" + id++ + ", 'bob', '')");
            assertThat(ann.texts()).containsExactlyInAnyOrderElementsOf(TENANTS.answer(ANN, ids));
            assertThat(count.texts()).isEqualTo(TENANTS.answer(ANN, "select count(*) from " + table));
            assertThat(subscription.isRuleFolded()).isEqualTo(subscription.tier() != Tier.REREAD);
            tiers.add(subscription.tier());
        }

        assertThat(tiers).containsExactly(Tier.RETAIN, Tier.REREAD, Tier.MATCH);
        assertThat(ann.history()).filteredOn("RESET"::equals).hasSize(4);
        assertThat(subscription.failure()).isNull();
    }

    @Test
    void changeIsNoticedWithoutAnyCallOrWrite() {
        Mirror<Row> ann = new Mirror<>();
        subscribe(letters(false), ann);
        write();

        execute("alter policy own on $t using (tenant = 'bob')");

        eventually(() -> assertThat(ann.history()).containsExactly("RESET", "INSERTED 1", "RESET", "INSERTED 2"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void changeThatDoesNotBearOnItLeavesItAlone(boolean durable) {
        Mirror<Row> folded = new Mirror<>();
        Mirror<Row> reread = new Mirror<>();
        LiveQuery<Row> timed =
                LiveQuery.sql(ids + " where now() is not null").as(ANN).withSnapshot();
        subscribe(letters(durable), folded);
        subscribe(durable ? timed.durable("timed") : timed, reread);
        write();

        write("create table $t_too (); create policy other on $t to postgres using (false)");
        write("insert into $t values (3, 'ann', 'c')");

        assertThat(folded.history()).containsExactly("RESET", "INSERTED 1", "INSERTED 3");
        assertThat(reread.history()).isEqualTo(folded.history());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void withoutASnapshotItGetsAResetAndAGap(boolean durable) {
        Mirror<Row> ann = new Mirror<>();
        LiveQuery<Row> changes = LiveQuery.sql(ids).as(ANN);
        Subscription subscription = subscribe(durable ? changes.durable(table) : changes, ann);

        write("alter policy own on $t using (tenant = 'bob')");
        write("insert into $t values (3, 'ann', 'c'), (4, 'bob', 'd')");

        assertThat(ann.history()).containsExactly("RESET", "INSERTED 4");
        eventually(() -> assertThat(failuresOf(subscription)).containsExactly("GAP"));
    }

    @Test
    void rowSecurityThatIsSwitchedOnNarrowsCallersAndEndsThoseThatNameNobody() {
        write("alter table $t disable row level security");
        Mirror<Row> ann = new Mirror<>();
        Mirror<Row> nobody = new Mirror<>();
        Mirror<Row> application = new Mirror<>();
        Subscription narrowed = subscribe(letters(false), ann);
        Subscription unstated = subscribe(LiveQuery.sql(ids), nobody);
        subscribe(LiveQuery.sql(ids).asApplication(), application);
        write();
        assertThat(ann.texts()).containsExactlyInAnyOrder("1", "2");
        assertThat(narrowed.isRuleFolded()).isFalse();

        write("alter table $t enable row level security");
        write("insert into $t values (3, 'bob', 'c')");

        assertThat(ann.texts()).containsExactly("1");
        assertThat(narrowed.isRuleFolded()).isTrue();
        assertThat(nobody.history()).isEmpty();
        assertThat(unstated.failure().code()).isEqualTo("ROW_SECURITY");
        assertThat(application.history()).containsExactly("INSERTED 3");
    }

    @Test
    void roleThatLosesAMembershipLosesItsPolicy() {
        String auditors = TENANTS.role + "_auditors";
        write("create role " + auditors + "; grant " + auditors + " to $r; create policy audit on $t to " + auditors
                + " using (true)");
        Mirror<Row> ann = new Mirror<>();
        subscribe(letters(false), ann);
        write();
        assertThat(ann.texts()).hasSize(2);

        write("revoke " + auditors + " from $r");

        assertThat(ann.texts()).containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void batchThatIsBeingRetriedIsDiscardedWithTheOldRules(boolean durable) {
        List<Long> sequences = new ArrayList<>();
        List<Change<Row>> taken = new ArrayList<>();
        Subscription subscription = APP.rowcast().subscribe(letters(durable), batch -> {
            if (batch.changes().stream()
                    .anyMatch(change ->
                            change.row() != null && change.row().get("id").equals(1))) {
                throw new IllegalStateException();
            }
            sequences.add(batch.sequence());
            taken.addAll(batch.changes());
        });
        opened.add(subscription);
        execute("insert into $t values (3, 'ann', 'c')");
        eventually(() -> assertThat(failuresOf(subscription)).contains("LISTENER_FAILED"));

        write("alter policy own on $t using (tenant = 'bob')");

        assertThat(taken)
                .filteredOn(change -> change.row() != null)
                .extracting(change -> change.row().get("id"))
                .containsExactly(2);
        assertThat(sequences).isSorted().doesNotHaveDuplicates().last().isNotEqualTo(1L);
        assertThat(subscription.failure()).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ACCESS_DENIED revoke select on $t from $r",
                "ACCESS_DENIED revoke select on $t from $r; grant select (tenant) on $t to $r",
                "NOT_WATCHED alter policy own on $t using (tenant in (select subject from stranger))"
            })
    void denialEndsAFeedAndDiscardsWhatWaits(String codeAndChange) {
        String[] parts = codeAndChange.split(" ", 2);
        Feed feed = APP.application()
                .getBean(Feeds.class)
                .openNamed(Query.of(ids), Options.DEFAULTS.withSnapshot(true).as(ANN));
        opened.add(feed);
        write("insert into $t values (3, 'ann', 'c')");

        write(parts[1]);

        assertThat(feed.hasEnded()).isTrue();
        assertThat(feed.poll().failure().code()).isEqualTo(parts[0]);
        assertThat(feed.poll()).isNull();
    }

    @Test
    void revokedViewEndsTheQueryThatReadsIt() {
        write("create view $t_view with (security_invoker) as select id from $t; grant select on $t_view to $r");
        Mirror<Row> ann = new Mirror<>();
        Subscription subscription =
                subscribe(LiveQuery.sql(ids + "_view").as(ANN).withSnapshot(), ann);
        write();
        assertThat(ann.texts()).containsExactly("1");

        write("revoke select on $t_view from $r");

        assertThat(subscription.failure().code()).isEqualTo("ACCESS_DENIED");
        assertThat(subscription.failure().message()).contains("has ended");
    }

    @Test
    void denialDiscardsADurableBacklogForGood() {
        subscribe(letters(true), new Mirror<>()).close();
        write("insert into $t values (3, 'ann', 'secret')");
        assertThat(APP.status(table).backlogBytes()).isPositive();

        write("revoke select on $t from $r");
        assertThat(APP.status(table).failure().code()).isEqualTo("ACCESS_DENIED");
        assertThat(APP.status(table).backlogBytes()).isZero();
        assertRefused(() -> subscribe(letters(true), new Mirror<>()), "ACCESS_DENIED", "GRANT SELECT");
        write("delete from $t where id = 3", "grant select on $t to $r");
        List<Change<Row>> taken = new ArrayList<>();
        opened.add(APP.rowcast().subscribe(letters(true), batch -> taken.addAll(batch.changes())));
        write();

        assertThat(taken).extracting(Change::kind).containsExactly(Change.Kind.RESET, Change.Kind.INSERTED);
        assertThat(taken.get(1).row().get("id")).isEqualTo(1);
    }

    @Test
    void clientGoesOnPastItsDiscardedBacklogOnTheSameHandle() {
        DurableFeed feed = APP.application()
                .getBean(Feeds.class)
                .openDurableNamed(
                        table,
                        Query.of(ids),
                        Options.DEFAULTS.withSnapshot(true).as(ANN));
        opened.add(feed);
        write("insert into $t values (3, 'ann', 'c')");

        write("alter policy own on $t using (tenant = 'bob')");

        StoredBatch batch =
                Awaitility.await().atMost(PATIENCE).until(() -> feed.puller().poll(), Objects::nonNull);
        assertThat(batch.sequence()).isEqualTo(3);
        assertThat(batch.changes()).extracting(Change::kind).containsExactly(Change.Kind.RESET, Change.Kind.INSERTED);
        assertThat(batch.changes().get(1).row().get("id")).isEqualTo(2);
        assertThat(feed.puller().acknowledge(3).join()).isTrue();
        assertThat(feed.hasEnded()).isFalse();
    }

    @Test
    void changedFunctionAndLostExemptionAreChangesOfRules() {
        write("create function $t_tenant() returns text language sql stable as 'select ''ann''';"
                + " alter policy own on $t using (tenant = $t_tenant()); alter role $r bypassrls");
        Mirror<Row> ann = new Mirror<>();
        subscribe(letters(false), ann);
        write();
        List<String> exempt = ann.texts();

        write("alter role $r nobypassrls");
        assertThat(exempt).hasSize(2);
        assertThat(ann.texts()).containsExactly("1");
        write("create or replace function $t_tenant() returns text language sql stable as 'select ''bob'''");
        assertThat(ann.texts()).containsExactly("2");
    }

    @Test
    void durableIdBelongsToItsCaller() {
        subscribe(letters(true), new Mirror<>()).close();

        assertRefused(() -> subscribe(letters(true).as(TENANTS.caller("bob")), new Mirror<>()), "DUPLICATE_ID", table);
        assertRefused(() -> subscribe(letters(true).asApplication(), new Mirror<>()), "DUPLICATE_ID", table);
    }

    @Test
    void changesAreHeldAndNotLostWhileTheRulesCannotBeRead() throws SQLException {
        Mirror<Row> ann = new Mirror<>();
        Mirror<Row> stored = new Mirror<>();
        Mirror<Row> application = new Mirror<>();
        List<Subscription> callers = List.of(subscribe(letters(false), ann), subscribe(letters(true), stored));
        subscribe(LiveQuery.sql(ids).asApplication(), application);
        write();

        try (Connection migration = APP.database.begin("lock table locked")) {
            execute("create table $t_too ()");
            eventually(() -> assertThat(callers)
                    .extracting(Subscription::failure)
                    .allMatch(failure -> failure != null && failure.code().equals("RULES_UNKNOWN")));
            eventually(() -> assertThat(APP.status(table).backlogBytes()).isZero());
            execute("insert into $t values (3, 'ann', 'c')");
            eventually(() -> assertThat(application.texts()).containsExactly("3"));
            eventually(() -> assertThat(APP.status(table).backlogBytes()).isPositive());
            assertThat(ann.texts()).containsExactly("1");
            assertThat(stored.texts()).containsExactly("1");
            migration.rollback();
        }
        write();

        assertThat(ann.history()).containsExactly("RESET", "INSERTED 1", "INSERTED 3");
        assertThat(stored.history()).isEqualTo(ann.history());
        assertThat(callers).extracting(Subscription::failure).containsOnlyNulls();
    }

    private LiveQuery<Row> letters(boolean durable) {
        LiveQuery<Row> query = LiveQuery.sql(ids).as(ANN).withSnapshot();
        return durable ? query.durable(table) : query;
    }

    private Subscription subscribe(LiveQuery<Row> query, Mirror<Row> mirror) {
        Subscription subscription = APP.rowcast().subscribe(query, mirror);
        opened.add(subscription);
        return subscription;
    }

    /** {@code $t} stands for the table, and {@code $r} for the callers' role. */
    private void execute(String... transactions) {
        for (String sql : transactions) {
            APP.database.execute(sql.replace("$t", table).replace("$r", TENANTS.role));
        }
    }

    private void write(String... transactions) {
        execute(transactions);
        APP.write();
    }

    private static List<String> failuresOf(Subscription subscription) {
        return APP.inbox.failures.stream()
                .filter(failure -> failure.subscription().equals(subscription.id()))
                .map(SubscriptionFailure::code)
                .toList();
    }
}
