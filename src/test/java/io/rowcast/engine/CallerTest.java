package io.rowcast.engine;

import static io.rowcast.engine.ReadFixture.fence;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.rowcast.Caller;
import io.rowcast.ChangeBatch;
import io.rowcast.RowcastException;
import io.rowcast.Tier;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Subscriptions of callers, on reads that are answered by hand. In {@code t}, {@code n} is the owner or the team. */
class CallerTest {
    private static final String DDL =
            ReadFixture.DDL + "; create table members (team int, who int, primary key (team, who))";
    private static final String OWNED = "create policy p on t using (n = current_setting('app.user', true)::int)";
    private static final String OF_TEAMS = """
            create policy p on t using (n in (
                select team from members where who = any (string_to_array(current_setting('app.user', true), ',')::int[])))""";
    private static final String ROWS = "select id, body from t";
    private static final Fence START = fence("100:100:", 0);

    private static String database;

    private ReadFixture f = fixture();
    private final Table members = f.catalog.table("members");

    @BeforeAll
    static void createTables() throws SQLException {
        database = ThrowawayPostgres.shared().createDatabase();
        ThrowawayPostgres.shared().execute(database, DDL + """
                ; create role caller_test; grant select on t, members to caller_test;
                alter table t enable row level security""");
    }

    @Test
    void aTransferTellsEachOwnerOnlyItsOwnSide() throws SQLException {
        AccessRules rules = rules(OWNED);
        Registration ann = f.engine.register(request("ann", ROWS, "1", rules));
        f.engine.register(request("bob", ROWS, "2", rules));

        assertThat(ann.tier()).isEqualTo(Tier.MATCH);
        assertThat(ann.isRuleFolded()).isTrue();
        assertThat(f.commit(11, 101, f.t.insert(7, 1, "old"))).containsExactly("ann INSERTED {id=7, body=old}");
        assertThat(f.commit(12, 102, f.t.update(row(7, 1, "old"), row(7, 2, "new"))))
                .containsExactlyInAnyOrder("ann DELETED {id=7, body=old}", "bob INSERTED {id=7, body=new}");
    }

    @Test
    void anUnsetIdentityAndRestrictivePoliciesAloneAdmitNobody() throws SQLException {
        f.engine.register(request("unset", ROWS, "", rules(OWNED)));
        f.engine.register(request("restricted", ROWS, "1", rules("create policy p on t as restrictive using (true)")));
        f.engine.register(ReadFixture.request("application", ROWS));

        assertThat(f.commit(11, 101, f.t.insert(7, 1, "a"), f.t.insert(8, null, "b")))
                .containsExactly("application INSERTED {id=7, body=a}", "application INSERTED {id=8, body=b}");
    }

    @Test
    void aHiddenRowRaisesNoFailure() throws SQLException {
        f.engine.register(request("ann", "select id from t where 10 / (id - 7) > 0", "1", rules(OWNED)));

        assertThat(f.commit(11, 101, f.t.insert(7, 2, "hidden"))).isEmpty();
        assertThat(f.commit(12, 102, f.t.update(row(7, 2, "hidden"), row(7, 1, "shown"))))
                .containsExactly("ann EVALUATION_FAILED");
    }

    @Test
    void eachCallerHasItsOwnCountAndIsReadAsItself() throws SQLException {
        AccessRules rules = rules(OWNED);
        for (String user : List.of("1", "2")) {
            f.engine.register(request("u" + user, "select count(*) as c from t", user, rules));
            try (Read read = f.engine.nextRead()) {
                assertThat(read.caller()).isEqualTo(caller(user));
                f.answer(read, START, user + "0");
            }
        }

        assertThat(f.commit(11, 101, f.t.insert(7, 2, "a"))).containsExactly("u2 UPDATED {c=21} was {c=20}");
    }

    @Test
    void aMissingGrantIsRefused() throws SQLException {
        AccessRules rules = rules("revoke select on t from caller_test; grant select (id, n) on t to caller_test");

        assertRefused("ACCESS_DENIED", request("ann", ROWS, "1", rules), "column 'body'");
        assertRefused("ACCESS_DENIED", request("ann", "select id from t where body = 'a'", "1", rules), "'body'");
        assertRefused("ACCESS_DENIED", request("ann", "select id from ping", "1", rules), "ping");
        assertThat(f.engine.size()).isZero();
    }

    @Test
    void aRuleThatCannotBeFoldedIsNeverMatchedOnTheQueryAlone() throws SQLException {
        AccessRules rules = rules("create policy p on t using (n = pg_backend_pid())");

        assertRefused("NEEDS_REREAD", request("ann", ROWS, "1", rules), "pg_backend_pid");
    }

    @Test
    void unregisteringTakesTheQueryAsItWasWritten() throws SQLException {
        f.engine.register(request("ann", ROWS, "1", rules(OWNED)));
        f.engine.register(request("bob", ROWS, "2", rules(OF_TEAMS)));

        assertThat(f.engine.unregisterQuery("ann", Query.of(ROWS))).isOne();
        assertThat(f.engine.unregisterQuery(Query.of(ROWS))).isOne();
    }

    @Test
    void aGrantBringsRowsInAndOnlyTheLastRevocationTakesThemOut() throws SQLException {
        startWithTeam5(request("ann", ROWS, "1,2", rules(OF_TEAMS)));

        assertThat(f.commit(11, 101, members.insert(5, 2), members.insert(6, 3)))
                .isEmpty();
        assertThat(f.commit(12, 102, members.delete(5, 1))).isEmpty();
        assertThat(f.engine.nextRead()).isNull();

        assertThat(f.commit(13, 103, members.insert(6, 1))).isEmpty();
        assertThat(f.answer(fence("104:104:", 13), "7,5,a", "8,6,b")).containsExactly("ann INSERTED {id=8, body=b}");

        assertThat(f.commit(14, 104, members.delete(5, 2), f.t.update(row(7, 5, "a"), row(7, 5, "hidden"))))
                .containsExactly("ann DELETED {id=7, body=a}");
        assertThat(f.commit(15, 105, members.truncate())).containsExactly("ann DELETED {id=8, body=b}");
    }

    @Test
    void aDurableEngineTakesNoCaller() throws SQLException {
        Request ann = DurableFixture.request("s", "select id from t").as(caller("1"), rules(OWNED));

        DurableFixture.assertRefused("INVALID_OPTION", () -> new DurableFixture().register(ann))
                .contains("a caller");
    }

    @Test
    void membershipsSurviveARestoreWithoutARead() throws SQLException {
        Request ann = request("ann", ROWS, "1", rules(OF_TEAMS)).durable("state", 1);
        startWithTeam5(ann);
        StateInMemory store = new StateInMemory();
        f.engine.checkpoint(store);

        f = fixture();
        f.engine.restore(
                List.of(request("ann", ROWS, "1", rules(OF_TEAMS)).durable("state", 1)), store.entriesOf("state"), f);
        store.names().stream()
                .filter(name -> name.startsWith("rows."))
                .forEach(name -> f.engine.restore(List.of(), store.entriesOf(name), f));

        assertThat(f.commit(11, 101, f.t.insert(8, 5, "b"), f.t.insert(9, 6, "hidden")))
                .containsExactly("ann INSERTED {id=8, body=b}");
        assertThat(f.engine.nextRead()).isNull();
    }

    @Test
    void catchUpMatchingReadsTheCurrentMembershipsAndMovesNone() throws SQLException {
        startWithTeam5(request("ann", ROWS, "1", rules(OF_TEAMS)));
        Transaction old = Transaction.of(
                "0/1", members.delete(5, 1), members.insert(6, 1), f.t.insert(8, 5, "b"), f.t.insert(9, 6, "hidden"));

        assertThat(f.engine.matchRows(old).batches())
                .flatExtracting(ChangeBatch::changes)
                .extracting(change -> change.kind() + " " + change.row())
                .containsExactly("INSERTED {id=8, body=b}");
        assertThat(f.commit(11, 101, f.t.insert(8, 5, "b"), f.t.insert(9, 6, "hidden")))
                .containsExactly("ann INSERTED {id=8, body=b}");
        assertThat(f.engine.nextRead()).isNull();
    }

    @Test
    void aChangedPolicyIsNoticedAndResets() throws SQLException {
        Request before = request("ann", ROWS, "1", rules(OWNED)).withSnapshot();
        QueryDescription ann = f.engine.describe(before);
        f.engine.register(before);
        f.answer(START, "7,a");
        AccessRules wider = rules("create policy p on t using (n < 3)");

        assertThat(ann.isCurrent(rules(OWNED + "; grant select on ping to caller_test")))
                .isTrue();
        assertThat(ann.isCurrent(wider)).isFalse();

        f.engine.replace(request("ann", ROWS, "1", wider).withSnapshot(), f);
        assertThat(f.answer(START, "7,a", "8,b"))
                .containsExactly("ann RESET GAP", "ann INSERTED {id=7, body=a}", "ann INSERTED {id=8, body=b}");
        assertThat(f.commit(11, 101, f.t.insert(9, 2, "c"))).containsExactly("ann INSERTED {id=9, body=c}");
    }

    /** User 1 is in team 5, which has row 7. */
    private void startWithTeam5(Request request) {
        assertThat(f.engine.register(request.withSnapshot()).tier()).isEqualTo(Tier.RETAIN);
        assertThat(f.answer(START, "5,1")).isEmpty();
        assertThat(f.answer(START, "7,5,a")).containsExactly("ann RESET SNAPSHOT", "ann INSERTED {id=7, body=a}");
    }

    private void assertRefused(String code, Request request, String cause) {
        assertThatExceptionOfType(RowcastException.class)
                .isThrownBy(() -> f.engine.register(request))
                .withMessageContaining(cause)
                .extracting(RowcastException::code)
                .isEqualTo(code);
    }

    /** The rules after statements that are then rolled back. */
    private AccessRules rules(String statements) throws SQLException {
        try (Connection connection = ThrowawayPostgres.shared().connect(database);
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.execute(statements);
            return AccessRules.read(f.catalog, connection);
        }
    }

    private static ReadFixture fixture() {
        return new ReadFixture(DDL, catalog -> EngineSettings.defaults());
    }

    private static Request request(String id, String sql, String user, AccessRules rules) {
        return ReadFixture.request(id, sql).as(caller(user), rules);
    }

    private static Caller caller(String user) {
        return Caller.of("caller_test").with("app.user", user);
    }

    private static Object[] row(Object... cells) {
        return cells;
    }
}
