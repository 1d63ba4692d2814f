package io.rowcast.engine;

import static io.rowcast.engine.DurableFixture.SOURCE;
import static io.rowcast.engine.DurableFixture.assertRefused;
import static io.rowcast.engine.DurableFixture.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.rowcast.ChangeBatch;
import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import io.rowcast.engine.FaultyStore.Answer;
import io.rowcast.engine.FaultyStore.Fault;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Initial rows, transactions, the steps from prepare to publish, and the ledger. */
class DurableEngineTest {

    private static final String TOP = "select id, n from t order by n desc limit 2";

    private final DurableFixture f = new DurableFixture();
    private final Table t = f.t;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            select id from t where n > 10                           | MATCH  | 2;3   | 2
            select sum(n) from t where n > 10                       | FOLD   | 50    | 20
            select max(n) from t where n > 10                       | RETAIN | 30    | 20
            select t.id, name from t join u on u.id = t.n           | RETAIN | 1,ten;3,thirty | 1,ten
            """)
    void startsFromGivenRowsAndGoesOnAfterARestore(String sql, Tier tier, String first, String then) {
        Preparation registration = f.register(
                "s",
                sql,
                t.insert(1, 10, "a"),
                t.insert(2, 20, "b"),
                t.insert(3, 30, "c"),
                f.u.insert(10, "ten"),
                f.u.insert(30, "thirty"));

        assertThat(registration.batches()).extracting(ChangeBatch::position).containsExactly("0/1");
        assertThat(f.store.rows("s")).containsExactly(first.split(";"));
        assertThat(f.entry("s")).isEqualTo(new LedgerEntry("s", "ann", tier, null, "0/1", "0/1", null, null));

        assertThat(f.restart().changed()).isFalse();
        f.apply("0/2", t.delete(3, 30, "c"));
        assertThat(f.store.rows("s")).containsExactly(then.split(";"));
    }

    @Test
    void refusesInitialRowsThatCannotBeTheTablesAtTheBoundary() {
        Request top = request("s", TOP);
        Table price = f.catalog.table("price");
        f.apply("0/5");

        assertRefused("WRONG_POSITION", () -> f.engine.prepareRegistration(top, "0/4", f.tables()));
        assertRefused("WRONG_POSITION", () -> f.engine.prepareRegistration(top, "0/6", f.tables()));
        assertRefused(
                        "INVALID_VALUE",
                        () -> f.engine.prepareRegistration(
                                request("s", "select id from t where n in (select id from u)"),
                                "0/5",
                                Map.of(t, List.of())))
                .contains("public.u, whose rows are not given");
        assertRefused("INVALID_VALUE", () -> f.register(top, t.insert(7, 1, "a"), t.insert(7, 2, "b")))
                .isEqualTo("row 2 of public.t has the key of row 1");
        assertRefused("INVALID_VALUE", () -> f.register(top, price.insert("1.0"), price.insert("1.00")))
                .contains("has the key of row 1");
        assertRefused("INVALID_VALUE", () -> f.register(top, t.insert(1, RowChange.MISSING, "a")))
                .contains("lacks a cell");
        assertRefused("INVALID_VALUE", () -> f.register(top, t.insert(null, 1, "a")))
                .contains("NULL in its key");
        assertRefused("INVALID_VALUE", () -> f.register(top, t.delete(1, 1, "a")))
                .contains("must be an INSERT");
        assertRefused("INVALID_VALUE", () -> f.register(top, t.truncate())).contains("must be an INSERT");

        assertThat(f.engine.entries()).isEmpty();
        assertThat(f.register(top).revision()).isEqualTo(3);
    }

    @Test
    void refusesRequestsThatItCannotKeep() {
        Request plain = request("s", "select id from t");
        f.register(plain);

        assertRefused("DUPLICATE_ID", () -> f.register(plain));
        assertRefused("NEEDS_REREAD", () -> f.register("r", "select id, row_number() over () from t"));
        for (Request request : List.of(
                Request.of("ann", Query.of("select id from t")),
                plain.durable("mine", 1),
                plain.after(Fence.postgres("1:1:", "0/1")),
                plain.closeAfter(Duration.ZERO))) {
            assertRefused("INVALID_OPTION", () -> f.register(request));
        }
        assertThat(f.engine.entries()).hasSize(1);
    }

    @Test
    void hasNoValidPositionUntilItsRowsHaveCome() {
        f.commit(f.engine.prepareRegistration(request("s", TOP)));
        f.apply("0/2", t.insert(1, 10, "a"));
        f.restart();
        assertThat(f.entry("s").lastValid()).isNull();
        assertThat(f.engine.prepareRead("0/2", Map.of(f.u, List.of()))).isEmpty();

        f.commit(f.engine.prepareRead("0/2", f.tables(t.insert(1, 10, "a"))).orElseThrow());

        assertThat(f.entry("s").lastValid()).isEqualTo("0/2");
        assertThat(f.store.rows("s")).containsExactly("1,10");
        assertThat(f.engine.prepareRead("0/2", f.tables())).isEmpty();
    }

    @Test
    void insertThenDeleteInOneTransactionIsNoChange() {
        f.register("s", TOP, t.insert(1, 10, "a"));
        f.acknowledge("s", "0/1");

        assertThat(f.apply("0/2", t.insert(2, 99, "b"), t.delete(2, 99, "b")).changed())
                .isFalse();
        assertThat(f.apply("0/3", f.u.insert(1, "unrelated")).changed()).isFalse();
        assertThat(f.entry("s").unread()).isNull();
        assertThat(f.entry("s").lastValid()).isEqualTo("0/3");
        assertThat(f.apply("0/4", t.insert(2, 99, "b")).changed()).isTrue();
    }

    @Test
    void oneDeleteRemovesOneCopyOfKeylessDuplicates() {
        f.register("s", "select n from bag", f.bag.insert(5), f.bag.insert(5), f.bag.insert(5));

        f.apply("0/2", f.bag.delete(5));
        assertThat(f.store.rows("s")).containsExactly("5", "5");
        f.restart();
        f.apply("0/3", f.bag.delete(5));
        assertThat(f.store.rows("s")).containsExactly("5");
    }

    @Test
    void unreadAtNineStaysUnreadWhenAcknowledgedThroughSeven() {
        f.register("s", TOP);
        f.apply("0/7", t.insert(1, 10, "a"));
        f.apply("0/9", t.insert(2, 20, "b"));
        f.apply("0/10");

        f.acknowledge("s", "0/7");
        assertThat(f.entry("s").unread()).isEqualTo("0/9");
        assertRefused("WRONG_POSITION", () -> f.acknowledge("s", "0/11"));
        f.restart();
        assertThat(f.entry("s").unread()).isEqualTo("0/9");

        f.acknowledge("s", "0/9");
        assertThat(f.entry("s").unread()).isNull();
        f.restart();
        assertThat(f.entry("s").unread()).isNull();
    }

    @Test
    void afterACrashBetweenPersistAndPublishTheRedeliveryIsADuplicate() {
        f.register("s", TOP, t.insert(1, 10, "a"));
        Transaction transaction = Transaction.of("0/2", t.insert(2, 20, "b"));
        f.store.persist(f.engine.prepareTransaction(SOURCE, "0/1", transaction).orElseThrow(), Fault.LOST_REPLY);

        f.restart();

        assertThat(f.engine.prepareTransaction(SOURCE, "0/1", transaction)).isEmpty();
        assertThat(f.entry("s").unread()).isEqualTo("0/2");
        f.apply("0/3", t.insert(3, 30, "c"));
        assertThat(f.store.rows("s")).containsExactly("2,20", "3,30");
    }

    @Test
    void refusesGapsOtherSourcesAndMixedCommitsWithoutAdvancing() {
        f.register("s", TOP);
        f.apply("0/F");
        Transaction next = Transaction.of("0/10", t.insert(1, 10, "a"));
        Table foreign = Catalog.fromDdl(DurableFixture.DDL).table("t");

        assertThat(f.engine.prepareTransaction(SOURCE, "0/1", Transaction.of("0/9", t.insert(9, 9, "old"))))
                .isEmpty();
        assertRefused("GAP", () -> f.engine.prepareTransaction(SOURCE, "0/E", next))
                .isEqualTo("the transaction at 0/10 follows 0/E, but the boundary is 0/F");
        assertRefused("GAP", () -> f.engine.prepareTransaction(SOURCE, "0/10", Transaction.of("0/11")));
        assertRefused("WRONG_SOURCE", () -> f.engine.prepareTransaction("other", "0/F", next));
        assertRefused("WRONG_SOURCE", () -> f.engine.prepareTransaction("other", "0/1", Transaction.of("0/2")));
        assertRefused("MIXED_COMMITS", () -> f.engine.prepareTransaction(SOURCE, "0/F", next, Transaction.of("0/11")));
        assertRefused("MIXED_COMMITS", () -> f.engine.prepareTransaction(SOURCE, "0/F", Transaction.of("0/F"), next));
        assertRefused(
                "MIXED_COMMITS", () -> f.engine.prepareTransaction(SOURCE, "0/F", next.withId(1), next.withId(2)));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> f.prepare("0/10", t.insert(5, 5, "a"), foreign.insert(6, 6, "b")));
        assertThatIllegalArgumentException().isThrownBy(() -> f.prepare("ten"));
        assertThat(f.engine.boundary()).isEqualTo("0/F");

        f.commit(f.engine
                .prepareTransaction(SOURCE, "0/f", next, Transaction.of("0/10", t.insert(2, 20, "b")))
                .orElseThrow());
        assertThat(f.store.rows("s")).containsExactly("1,10", "2,20");
    }

    @Test
    void retainedRowsFillMissingCells() {
        DurableFixture partial = new DurableFixture(
                catalog -> EngineSettings.defaults().withPartialOldRows(List.of(catalog.table("t"))));
        partial.register("s", "select id, n, body from t", partial.t.insert(1, 10, "large"));
        partial.restart();

        partial.apply("0/2", partial.t.update(null, new Object[] {1, 11, RowChange.MISSING}));

        assertThat(partial.store.rows("s")).containsExactly("1,11,large");
    }

    @Test
    void lastValidWaitsForACellThatNobodyHas() {
        f.register("s", "select max(body) from t where n > 10", t.insert(1, 10, "large"));
        f.apply("0/2", t.update(null, new Object[] {1, 11, RowChange.MISSING}));
        f.restart();
        assertThat(f.entry("s").lastValid()).isEqualTo("0/1");

        f.commit(f.engine.prepareRead("0/2", f.tables(t.insert(1, 11, "large"))).orElseThrow());

        assertThat(f.store.rows("s")).containsExactly("large");
        assertThat(f.entry("s").lastValid()).isEqualTo("0/2");
    }

    @Test
    void aContradictingOldCellIsAConflictUntilTheRowsAreGivenAgain() {
        f.register("s", TOP, t.insert(1, 10, "a"));
        f.register("other", "select max(id) from u");

        Preparation conflict = f.apply("0/2", t.insert(2, 20, "b"), t.delete(1, 11, "a"), f.u.insert(7, "x"));
        f.apply("0/3");
        f.restart();

        assertThat(conflict.failures()).extracting(SubscriptionFailure::code).containsExactly("OUT_OF_STEP");
        assertThat(f.entry("s"))
                .extracting(LedgerEntry::lastValid, LedgerEntry::failedAt)
                .containsExactly("0/1", "0/2");
        assertThat(f.store.rows("s")).doesNotContain("2,20");
        assertThat(f.store.rows("other")).containsExactly("7");

        f.commit(f.engine.prepareRead("0/3", f.tables(t.insert(2, 20, "b"))).orElseThrow());
        assertThat(f.store.rows("s")).containsExactly("2,20");
        assertThat(f.entry("s"))
                .extracting(LedgerEntry::lastValid, LedgerEntry::failure)
                .containsExactly("0/3", null);

        // Whoever had read through 0/3 before those rows came has not seen them.
        f.acknowledge("s", "0/3");
        assertThat(f.entry("s").unread()).isEqualTo("0/4");
    }

    @ParameterizedTest
    @ValueSource(strings = {"select id, 100 / n from t", "select max(100 / n) from t"})
    void lastValidWaitsWhileARowFails(String sql) {
        f.register("s", sql, t.insert(1, 10, "a"));
        f.apply("0/2", t.insert(2, 0, "b"));
        f.apply("0/3", t.insert(3, 50, "c"));
        f.restart();

        assertThat(f.store.failures).extracting(SubscriptionFailure::code).containsExactly("EVALUATION_FAILED");
        assertThat(f.entry("s"))
                .extracting(LedgerEntry::lastValid, LedgerEntry::failedAt)
                .containsExactly("0/1", "0/2");

        f.apply("0/4", t.delete(2, 0, "b"));
        assertThat(f.entry("s"))
                .extracting(LedgerEntry::lastValid, LedgerEntry::failure)
                .containsExactly("0/4", null);
    }

    @ParameterizedTest
    @ValueSource(strings = {"select 1 / n from t", "select sum(n) from t where 1 / n = 1", "select max(1 / n) from t"})
    void anInitialRowThatFailsIsReported(String sql) {
        f.register("s", sql, t.insert(1, 0, "a"));

        assertThat(f.entry("s").failure().code()).isEqualTo("EVALUATION_FAILED");
        assertThat(f.entry("s").lastValid()).isNull();
    }

    @Test
    void aPreparationIsExclusiveAndShowsOnlyWhenPublished() {
        f.register("s", TOP);
        List<LedgerEntry> before = f.engine.entries();

        Preparation preparation = f.prepare("0/2", t.insert(1, 10, "a"));

        assertThat(preparation).hasToString("TRANSACTION at 0/2, revision 3");
        assertThatIllegalStateException().isThrownBy(() -> f.prepare("0/3")).withMessageContaining("is pending");
        assertThatIllegalStateException().isThrownBy(() -> f.acknowledge("s", "0/1"));
        assertThatIllegalStateException().isThrownBy(preparation::publish).withMessageContaining("not been written");
        assertThat(f.store.persist(preparation, Fault.ROLLBACK)).isEqualTo(Answer.ROLLED_BACK);
        assertThatIllegalStateException().isThrownBy(preparation::publish);
        assertThat(f.engine.boundary()).isEqualTo("0/1");
        assertThat(f.engine.entries()).isEqualTo(before);

        f.commit(preparation);

        assertThat(f.engine.boundary()).isEqualTo("0/2");
        assertThat(f.store.rows("s")).containsExactly("1,10");
        assertThatIllegalStateException().isThrownBy(preparation::publish);
        assertThatIllegalStateException().isThrownBy(preparation::discard);
        assertThatIllegalStateException().isThrownBy(() -> preparation.writeTo(new StoredEntries()));
    }

    @Test
    void anEngineThatHasBeenReplacedLosesTheSwapAndMustBeRestored() {
        f.register("s", TOP);
        DurableEngine former = f.engine;
        f.restart();
        f.apply("0/2", t.insert(1, 10, "a"));

        Preparation late = former.prepareRemoval("ann", "s");
        assertThat(f.store.persist(late, Fault.NONE)).isEqualTo(Answer.CONFLICT);
        late.discard();

        assertThatIllegalStateException().isThrownBy(former::boundary).withMessageContaining("restore");
        f.commit(former.prepareRestore(f.store.load()));
        assertThat(former.entry("s").orElseThrow().unread()).isEqualTo("0/2");
        assertThatIllegalStateException().isThrownBy(() -> former.prepareStart("0/1"));
        assertThat(f.store.persist(f.newEngine().prepareStart("0/1"), Fault.NONE))
                .isEqualTo(Answer.CONFLICT);
    }

    @Test
    void whatATransactionWritesDoesNotGrowWithTheSubscriptionsThatItLeavesAlone() {
        f.register("s0", "select id from t where n = 0 order by id limit 1");
        f.apply("0/2", t.insert(1, 0, "a"));
        f.apply("0/3", t.insert(0, 0, "a"));
        int alone = f.store.lastWrites;
        for (int i = 1; i < 200; i++) {
            f.register("s" + i, "select id from t where n = " + i + " order by id limit 1");
        }
        f.apply("0/4");

        f.apply("0/5", t.insert(-1, 0, "a"));

        assertThat(f.store.lastWrites).isEqualTo(alone).isLessThanOrEqualTo(4);
        assertThat(f.engine.entries()).hasSize(200).allMatch(entry -> "0/5".equals(entry.lastValid()));
    }
}
