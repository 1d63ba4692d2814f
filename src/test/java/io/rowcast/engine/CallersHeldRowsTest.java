package io.rowcast.engine;

import static io.rowcast.engine.ReadFixture.fence;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Caller;
import io.rowcast.SubscriptionFailure;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Callers share held rows, though each read shows only what one of them may see. */
class CallersHeldRowsTest {
    private static final String BY_NUMBER = "n = current_setting('app.user', true)::int";
    private static final String BY_BODY = "body = current_setting('app.user', true)";
    private static final String ROWS = "select id, n, body from t";
    private static final Fence START = fence("100:100:", 0);

    private static String database;

    private final ReadFixture f = new ReadFixture(ReadFixture::withoutOldRows);

    @BeforeAll
    static void createTables() throws SQLException {
        database = ThrowawayPostgres.shared().createDatabase();
        ThrowawayPostgres.shared().execute(database, ReadFixture.DDL + """
                ; create role holder; create role other_holder; grant select on t, ping to public;
                alter table t enable row level security""");
    }

    /** One role may have lost a policy without that having been noticed, while the other's rules stay current. */
    @Test
    void rowsAreReadOnceForEachRole() throws SQLException {
        AccessRules rules = rules("n > 0");
        start("ann", Caller.of("holder").with("app.user", "1"), rules);

        f.engine.register(request("bob", ROWS, Caller.of("holder").with("app.user", "2"), rules));
        assertThat(f.engine.nextRead()).isNull();
        f.engine.register(request("cy", ROWS, Caller.of("other_holder"), rules));
        assertThat(f.engine.nextRead().caller()).isEqualTo(Caller.of("other_holder"));
    }

    @Test
    void aJoinKeepsItsOtherTableWhenAMembershipChanges() throws SQLException {
        AccessRules rules = rules("n in (select n from ping where id < 3)");
        f.engine.register(request("ann", "select t.id from t join ping on ping.id = t.id", caller("1"), rules));
        f.answer(START, "1,5", "2,6");
        f.answer(START, "7,5", "8,6");
        assertThat(f.answer(START, "7,0", "8,0")).contains("ann INSERTED {id=7}", "ann INSERTED {id=8}");

        assertThat(f.commit(11, 101, f.ping.delete(1, null, 5))).containsExactly("ann DELETED {id=7}");
        assertThat(f.commit(12, 102, f.ping.delete(8, null, 0))).containsExactly("ann DELETED {id=8}");
    }

    @Test
    void aRowThatHasChangedHandsIsReadAsItsNewOwner() throws SQLException {
        AccessRules rules = rules(BY_NUMBER);
        start("ann", caller("1"), rules);
        start("bob", caller("2"), rules);

        assertThat(f.commit(11, 101, withoutBody(1))).isEmpty();
        assertThat(answerAs("1", fence("103:103:", 12))).isEmpty();
        assertThat(f.commit(12, 102, withoutBody(2))).isEmpty();
        assertThat(answerAs("2", fence("103:103:", 12), "7,2,long"))
                .containsExactly("bob INSERTED {id=7, n=2, body=long}");
    }

    @Test
    void eachCallerIsAskedForAMissingCellThatItsPolicyReads() throws SQLException {
        AccessRules rules = rules(BY_BODY);
        start("ann", caller("a"), rules);
        start("bob", caller("b"), rules);

        assertThat(f.commit(11, 101, withoutBody(1))).isEmpty();
        assertThat(answerAs("a", fence("102:102:", 11))).isEmpty();
        assertThat(answerAs("b", fence("102:102:", 11), "7,1,b")).containsExactly("bob INSERTED {id=7, n=1, body=b}");
    }

    @Test
    void aRowThatNoCallerFindsIsForgotten() throws SQLException {
        start("ann", caller("a"), rules(BY_BODY));

        assertThat(f.commit(11, 101, withoutBody(1))).isEmpty();
        assertThat(answerAs("a", fence("102:102:", 11))).isEmpty();
        assertThat(f.engine.nextRead()).isNull();
        assertThat(f.commit(12, 102, f.t.insert(8, 1, "a"))).containsExactly("ann INSERTED {id=8, n=1, body=a}");
    }

    @Test
    void aPolicyThatFailsForARowShowsNoValue() throws SQLException {
        start("ann", caller("1"), rules("body::int = 1"));

        List<SubscriptionFailure> failures = f.engine
                .dispatch(Transaction.of("0/11", f.t.insert(4711, 1, "secret")).withId(101))
                .failures();

        assertThat(failures)
                .singleElement()
                .asString()
                .contains("EVALUATION_FAILED")
                .doesNotContain("secret", "4711");
    }

    private void start(String id, Caller caller, AccessRules rules) {
        f.engine.register(request(id, ROWS, caller, rules));
        assertThat(f.answer(START)).containsExactly(id + " RESET SNAPSHOT");
    }

    private List<String> answerAs(String user, Fence fence, String... rows) {
        try (Read read = f.engine.nextRead()) {
            assertThat(read.caller()).isEqualTo(caller(user));
            return f.answer(read, fence, rows);
        }
    }

    /** An update of row 7 that leaves its large cell alone. */
    private RowChange withoutBody(int n) {
        return f.t.update(null, new Object[] {7, n, RowChange.MISSING});
    }

    private AccessRules rules(String policy) throws SQLException {
        try (Connection connection = ThrowawayPostgres.shared().connect(database);
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.execute("create policy p on t using (" + policy + ")");
            return AccessRules.read(f.catalog, connection);
        }
    }

    private static Request request(String id, String sql, Caller caller, AccessRules rules) {
        return ReadFixture.request(id, sql).as(caller, rules).withSnapshot();
    }

    private static Caller caller(String user) {
        return Caller.of("holder").with("app.user", user);
    }
}
