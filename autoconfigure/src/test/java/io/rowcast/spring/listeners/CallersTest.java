package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Applications.assertRefused;
import static io.rowcast.spring.listeners.Deployment.option;
import static io.rowcast.spring.listeners.Deployment.sql;
import static io.rowcast.spring.listeners.Tenants.OWN;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Caller;
import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.Tier;
import io.rowcast.engine.Query;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.live.Feeds;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each caller gets what the database would show it, under rules that stay as they are. */
class CallersTest {

    private static final Deployment APP = new Deployment();
    private static final Tenants TENANTS = new Tenants(APP.database);
    private static final Caller ANN = TENANTS.caller("ann");
    private static final Caller BOB = TENANTS.caller("bob");

    private final List<Subscription> opened = new ArrayList<>();

    @BeforeAll
    static void start() {
        APP.database.execute("""
                create table member (subject text, team text, primary key (subject, team));
                create table friend (subject text, team text, primary key (subject, team));
                create table stranger (subject text primary key);
                create view friendship as select * from friend;
                create function may_read(owner text) returns boolean language plpgsql stable
                    as $$ begin return owner = current_setting('app.tenant', true); end $$;
                grant select on member, friend, stranger, friendship to %s""".formatted(TENANTS.role));
        TENANTS.createLetters("letter", "using (" + OWN + ")");
        TENANTS.createLetters("sealed", "as restrictive using (true)");
        TENANTS.createLetters("opaque", "using (may_read(tenant))");
        TENANTS.createLetters("remote", "using (tenant in (select subject from stranger))");
        TENANTS.createLetters(
                "viewed",
                "using (tenant in (select team from friendship where subject = current_setting('app.tenant', true)))");
        TENANTS.createLetters("shared", """
                using (tenant in (select team from member
                    where subject = any (string_to_array(current_setting('app.groups', true), ','))))""");
        TENANTS.createLetters("partly", "using (" + OWN + ")");
        APP.database.execute("revoke select on partly from %1$s; grant select (id, tenant) on partly to %1$s"
                .formatted(TENANTS.role));
        APP.start(
                "rowcast.source.tables=sealed,opaque,remote,viewed,friend,partly",
                "rowcast.reads.connections=1",
                sql("letters", "select id, body from letter"),
                option("letters", "scope", "instance"),
                sql("shares", "select id from shared"),
                option("shares", "scope", "instance"));
    }

    @AfterAll
    static void stop() {
        APP.close();
    }

    @AfterEach
    void clear() {
        opened.forEach(Subscription::close);
        APP.write("truncate letter, sealed, opaque, shared, member, viewed, friend, partly");
    }

    @Test
    void transferShowsNeitherTenantTheOthersValuesAndCountsOnlyVisibleRows() {
        Mirror<Row> ann = follow("select id, body from letter", ANN);
        Mirror<Row> bob = follow("select id, body from letter", BOB);
        Mirror<Row> annCount = follow("select count(*) from letter", ANN);
        Mirror<Row> bobCount = follow("select count(*) from letter", BOB);

        APP.write("insert into letter values (1, 'ann', 'old')");
        assertThat(bobCount.history()).containsExactly("RESET", "INSERTED 0");
        APP.write("update letter set tenant = 'bob', body = 'new'", "delete from letter");

        assertThat(ann.history()).containsExactly("RESET", "INSERTED 1 old", "DELETED 1 old");
        assertThat(bob.history()).containsExactly("RESET", "INSERTED 1 new", "DELETED 1 new");
        assertThat(bob.changes()).extracting(Change::previous).containsOnlyNulls();
        assertThat(annCount.history()).containsExactly("RESET", "INSERTED 0", "UPDATED 1", "UPDATED 0");
        assertThat(bobCount.history()).isEqualTo(annCount.history());
        assertThat(opened).extracting(Subscription::tier).containsExactly(Tier.MATCH, Tier.MATCH, Tier.FOLD, Tier.FOLD);
        assertThat(opened).allMatch(Subscription::isRuleFolded);
        assertThat(APP.history("letters")).containsSubsequence("INSERTED 1 old", "UPDATED 1 new", "DELETED 1 new");
    }

    @Test
    void restrictivePolicyAloneAdmitsNoRow() {
        APP.write("insert into sealed values (1, 'ann', 'a')");
        Mirror<Row> ann = follow("select id from sealed", ANN);
        APP.write("insert into sealed values (2, 'ann', 'b')");

        assertThat(ann.history()).containsExactly("RESET");
    }

    @ParameterizedTest
    @ValueSource(strings = {"letter", "opaque"})
    void connectionThatHasServedACallerAdmitsNobodyWithoutAnIdentity(String table) {
        String ids = "select id from " + table;
        APP.write("insert into " + table + " values (1, 'ann', 'a'), (2, '', 'b'), (3, null, 'c')");
        Mirror<Row> ann = follow(ids, ANN);
        APP.write();
        Mirror<Row> nobody = follow(ids, Caller.of(TENANTS.role));
        Mirror<Row> blank = follow(ids, TENANTS.caller(""));
        Mirror<Row> all = follow(LiveQuery.sql(ids).asApplication());
        APP.write("insert into " + table + " values (4, '', 'd')");

        assertThat(ann.texts()).containsExactly("1");
        assertThat(nobody.history()).containsExactly("RESET");
        assertThat(blank.history()).containsExactly("RESET");
        assertThat(all.texts()).containsExactlyInAnyOrder("1", "2", "3", "4");
    }

    @Test
    void rowStaysUntilTheLastSubjectLosesItsGrant() {
        APP.write("insert into shared values (1, 'red', 'a'), (2, 'blue', 'b')");
        Mirror<Row> both =
                follow("select id from shared", Caller.of(TENANTS.role).with("app.groups", "ann,staff"));

        APP.write("insert into member values ('ann', 'red'), ('staff', 'red'), ('bob', 'blue')");
        APP.write("delete from member where subject = 'ann'");
        assertThat(both.history()).containsExactly("RESET", "INSERTED 1");
        APP.write("delete from member where subject = 'staff'");

        assertThat(both.history()).containsExactly("RESET", "INSERTED 1", "DELETED 1");
        assertThat(opened.get(0).tier()).isEqualTo(Tier.RETAIN);
        assertThat(opened.get(0).isRuleFolded()).isTrue();
    }

    @Test
    void callerWhoseMembershipsAndRowsAreHeldAlreadyStartsWithoutARead() {
        APP.write("insert into member values ('eve', 'teal'); insert into shared values (80, 'teal', '')");
        Caller eve = ANN.with("app.groups", "eve");

        // The end of an earlier read would wake it too, so there are several.
        for (int i = 0; i < 8; i++) {
            Mirror<Row> mirror = follow("select id + " + i + " from shared", eve);
            APP.write();
            assertThat(mirror.texts()).containsExactly(String.valueOf(80 + i));
        }
        APP.write("delete from member where subject = 'eve'; delete from shared where id = 80");
    }

    @Test
    void ruleThatCannotBeFoldedIsReadAgainAsEachCaller() {
        String letters = "select id, body from opaque";
        Mirror<Row> ann = follow(letters, ANN);
        Mirror<Row> bob = follow(letters, BOB);
        APP.write("insert into opaque values (1, 'ann', 'a'), (2, 'bob', 'b')");
        APP.write("update opaque set tenant = 'bob', body = 'moved' where id = 1");

        assertThat(ann.history()).containsExactly("RESET", "INSERTED 1 a", "DELETED 1 a");
        assertThat(bob.texts()).containsExactlyInAnyOrder("1 moved", "2 b");
        assertThat(opened.get(0).tier()).isEqualTo(Tier.REREAD);
        assertThat(opened.get(0).isRuleFolded()).isFalse();
        assertThat(opened.get(0).reason()).contains("may_read");
        assertRefused(() -> follow(LiveQuery.sql(letters).as(ANN).allowReread(false)), "NEEDS_REREAD", "may_read");
    }

    @Test
    void policyThatReadsAViewFollowsTheViewsTable() {
        APP.write("insert into viewed values (1, 'red', 'a'), (2, 'blue', 'b')");
        Mirror<Row> ann = follow("select id from viewed", ANN);
        APP.write("insert into friend values ('ann', 'blue')");

        assertThat(ann.texts()).containsExactly("2");
    }

    @Test
    void tableOfAPolicyMustBeWatchedAndIsNotOfferedForThat() {
        assertRefused(() -> follow("select id from remote", ANN), "NOT_WATCHED", "read [public.stranger]");
        assertRefused(() -> follow("select team from member", ANN), "NOT_WATCHED", "reads [public.member]");
        assertRefused(
                () -> APP.application()
                        .getBean(Feeds.class)
                        .openUntrusted(Query.of("select team from member"), Options.DEFAULTS.as(ANN)),
                "NOT_ALLOWED",
                "member");
    }

    @Test
    void tableThatIsWatchedOnlyForAPolicyServesAQueryThatIsReadAgain() {
        Mirror<Row> dee =
                follow("select id from shared where id = 90 and now() is not null", ANN.with("app.groups", "dee"));
        APP.write("insert into shared values (90, 'violet', '')", "insert into member values ('dee', 'violet')");
        assertThat(dee.texts()).containsExactly("90");

        APP.write("delete from member where subject = 'dee'", "delete from shared where id = 90");
        assertRefused(() -> follow("select team, now() from member", ANN), "NOT_WATCHED", "reads [public.member]");
    }

    @Test
    void protectedTableNeedsToKnowForWhomItIsRead() {
        assertRefused(() -> follow(LiveQuery.sql("select id from letter")), "ROW_SECURITY", "as(caller)");
        assertRefused(
                () -> follow("select id from letter", new Caller(null, Map.of())), "ACCESS_DENIED", "no database role");
        assertRefused(() -> follow("select id from letter", Caller.of("nobody")), "ACCESS_DENIED", "does not exist");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select * from partly",
                "select id from partly where body like 'a%'",
                "select id, md5(body), now() from partly"
            })
    void columnWithoutAGrantIsRefused(String query) {
        assertRefused(() -> follow(query, ANN), "ACCESS_DENIED", "partly");
    }

    @Test
    void changeOfAHiddenColumnShowsNothing() {
        Mirror<Row> ann = follow("select id, tenant from partly", ANN);
        APP.write("insert into partly values (1, 'ann', 'a')", "update partly set body = 'b'");

        assertThat(ann.history()).containsExactly("RESET", "INSERTED 1 ann");
    }

    private Mirror<Row> follow(String query, Caller caller) {
        return follow(LiveQuery.sql(query).as(caller));
    }

    private Mirror<Row> follow(LiveQuery<Row> query) {
        Mirror<Row> mirror = new Mirror<>();
        opened.add(APP.rowcast().subscribe(query.withSnapshot(), mirror));
        return mirror;
    }
}
