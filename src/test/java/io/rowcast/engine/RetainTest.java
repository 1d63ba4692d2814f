package io.rowcast.engine;

import static io.rowcast.engine.ReadFixture.fence;
import static io.rowcast.engine.ReadFixture.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Tier;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tier RETAIN on reads that are answered by hand, for what a database makes too rarely. */
class RetainTest {
    private static final Object UNSENT = RowChange.MISSING;
    /** The stream has reached it from the start. */
    private static final Fence START = fence("100:100:", 0);

    private static final String TOP = "select id, n from t order by n desc limit 2";

    private ReadFixture f = new ReadFixture();

    @Test
    void aVacancyIsRefilledFromRowsBeyondTheSpareOnes() {
        Registration top = f.engine.register(request("a", TOP).withSnapshot());
        String[] rows = IntStream.rangeClosed(1, 500).mapToObj(i -> i + "," + i).toArray(String[]::new);

        assertThat(top.tier()).isEqualTo(Tier.RETAIN);
        assertThat(f.answer(START, rows))
                .containsExactly("a RESET SNAPSHOT", "a INSERTED {id=500, n=500}", "a INSERTED {id=499, n=499}");
        for (int id = 500; id > 2; id--) {
            assertThat(f.commit(1000 - id, 1000 - id, f.t.delete(id, id, "x")))
                    .containsExactly("a DELETED " + top(id), "a INSERTED " + top(id - 2));
        }
        assertThat(f.engine.nextRead()).isNull();
    }

    @Test
    void aRowThatComesAndGoesInOneTransactionIsNoChange() {
        f.engine.register(request("a", TOP));
        f.answer(START, "1,1", "2,2");
        assertThat(f.commit(11, 101, f.t.insert(3, 9, "x"), f.t.delete(3, 9, "x")))
                .isEmpty();
    }

    @Test
    void oneDeleteTakesOneCopyOutOfABag() {
        Registration bag =
                f.engine.register(request("a", "select n from bag where m > 0").withSnapshot());
        f.answer(START, "1,1", "1,1", "1,2");

        assertThat(bag.tier()).isEqualTo(Tier.RETAIN);
        assertThat(f.batches.get(0).changes().stream().map(Change::key)).doesNotHaveDuplicates();
        assertThat(f.commit(11, 101, f.bag.delete(1, 1))).containsExactly("a DELETED {n=1}");
        assertThat(f.commit(12, 102, f.bag.update(row(1, 2), row(1, 3)))).isEmpty();
    }

    @Test
    void aReadThatIsAheadOfTheStreamWaitsForIt() {
        f.engine.register(request("a", TOP).withSnapshot());

        assertThat(f.answer(fence("100:103:101", 20), "1,1", "2,2")).isEmpty();
        assertThat(f.engine.awaitsRead("a")).isFalse();
        assertThat(f.engine.awaitsCommit()).isTrue();
        assertThat(f.commit(18, 102, f.t.insert(2, 2, "seen"))).isEmpty();
        assertThat(f.commit(19, 101, f.t.insert(3, 3, "unseen"))).isEmpty();
        assertThat(f.commit(21, 103, f.t.delete(3, 3, "unseen")))
                .containsExactly(
                        "a RESET SNAPSHOT",
                        "a INSERTED " + top(3),
                        "a INSERTED " + top(2),
                        "a DELETED " + top(3),
                        "a INSERTED " + top(1));
        assertThat(f.engine.awaitsCommit()).isFalse();
    }

    @Test
    void whoeverWaitsForReadsWaitsForTheStart() {
        f.engine.register(request("a", TOP).withSnapshot());
        AtomicBoolean done = new AtomicBoolean();
        f.engine.afterWantedReads(() -> done.set(true));

        f.answer(fence("100:100:", 20));
        assertThat(done).isFalse();
        assertThat(f.commit(20, 100)).containsExactly("a RESET SNAPSHOT");
        assertThat(done).isTrue();
    }

    @Test
    void whoeverWaitsForReadsWaitsForTheRereadThatTakesOver() {
        f.engine.register(request("a", "select count(*) from t x join t y on x.n = y.n")
                .withQuota(50_000)
                .allowReread());
        AtomicBoolean done = new AtomicBoolean();
        f.engine.afterWantedReads(() -> done.set(true));

        f.answer(START, IntStream.range(0, 100).mapToObj(i -> i + ",1").toArray(String[]::new));
        assertThat(done).isFalse();
        try (Read reread = f.engine.nextRead()) {
            assertThat(reread.isReread()).isTrue();
            reread.fail("READ_FAILED", "refused", f);
        }
        assertThat(done).isTrue();
    }

    @Test
    void whoeverWaitsForReadsWaitsForOneThatIsTriedAgainAlone() {
        f = new ReadFixture(catalog -> EngineSettings.defaults().withRetainedTotalBytes(20_000));
        f.engine.register(request("a", TOP).withSnapshot());
        AtomicBoolean done = new AtomicBoolean();
        f.engine.afterWantedReads(() -> done.set(true));
        f.engine.register(request("b", "select max(n) from bag"));
        try (Read first = f.engine.nextRead();
                Read second = f.engine.nextRead()) {
            first.begin(START);
            second.begin(START);
            assertThatThrownBy(() -> IntStream.range(0, 1000).forEach(n -> ReadFixture.addRows(second, "" + n)));
            assertThatThrownBy(() -> ReadFixture.addRows(first, "1,1")).hasMessageStartingWith("QUOTA_EXCEEDED");
            first.fail("QUOTA_EXCEEDED", "no room", f);
            assertThat(done).isFalse();
            f.engine.unregister("b");
        }

        assertThat(f.answer(START, "1,1")).containsExactly("a RESET SNAPSHOT", "a INSERTED " + top(1));
        assertThat(done).isTrue();
    }

    @ParameterizedTest
    @EnumSource(names = {"MATCH", "RETAIN"})
    void largeCellsAreReadAFewAtATime(Tier tier) {
        f = tier == Tier.RETAIN ? withKeyOnlyOldRows() : f;
        Registration subscription =
                f.engine.register(request("a", "select id, body from t").withSnapshot());
        f.answer(START);
        f.commit(
                11,
                101,
                IntStream.range(0, 7).mapToObj(id -> f.t.insert(id, 0, UNSENT)).toArray(RowChange[]::new));
        String[] rows = IntStream.range(0, 7)
                .mapToObj(id -> id + "," + "x".repeat(3_000_000))
                .toArray(String[]::new);
        Fence read = fence("102:102:", 11);

        assertThat(subscription.tier()).isEqualTo(tier);
        assertThat(Stream.generate(() -> f.answer(read, rows).size()).limit(3)).containsExactly(3, 2, 2);
        assertThat(f.engine.nextRead()).isNull();
    }

    @Test
    void aThousandListsShareOneReadAndOneStoredCopy() {
        StateInMemory store = new StateInMemory();
        for (int i = 0; i < 1000; i++) {
            Query query = Query.of("select id, n from t where n > ? order by n limit 10", i);
            f.engine.register(Request.of("c", query).withId("s" + i).durable("s" + i, 1));
        }
        f.answer(
                START, IntStream.rangeClosed(1, 2000).mapToObj(i -> i + "," + i).toArray(String[]::new));

        assertThat(f.engine.nextRead()).isNull();
        f.engine.publishSnapshots(f);
        f.engine.checkpoint(store);
        assertThat(store.size())
                .as("a member and a summary each, a header and the rows")
                .isEqualTo(2 * 1000 + 1 + 2000);
        assertThat(f.commit(11, 101, f.t.delete(1009, 1009, "x")))
                .containsExactly("s999 DELETED " + top(1009), "s999 INSERTED " + top(1010));

        f.engine.unregisterConsumer("c");
        f.engine.checkpoint(store);
        assertThat(store.size()).isZero();
    }

    @Test
    void heldRowsSupplyWhatAChangeLeavesOutAcrossARestart() {
        Request manuals = durable("select id, body from t where body like 'A%' and n > 1");
        StateInMemory store = new StateInMemory();
        f = withKeyOnlyOldRows();
        f.engine.register(manuals);
        f.answer(START);

        assertThat(f.commit(11, 101, f.t.update(null, row(1, 2, UNSENT)))).isEmpty();
        f.engine.checkpoint(store);
        restore(store, withKeyOnlyOldRows(), manuals);
        assertThat(f.answer(fence("103:103:", 12), "1,3,Abc")).isEmpty();
        assertThat(f.commit(12, 102, f.t.update(null, row(1, 3, UNSENT))))
                .containsExactly("a INSERTED {id=1, body=Abc}");

        f.engine.checkpoint(store);
        restore(store, withKeyOnlyOldRows(), manuals);
        assertThat(f.commit(13, 103, f.t.update(row(1, UNSENT, UNSENT), row(2, 3, UNSENT))))
                .containsExactly("a DELETED {id=1, body=Abc}", "a INSERTED {id=2, body=Abc}");
        assertThat(f.engine.nextRead()).isNull();
    }

    @Test
    void aSubscriberWithoutASnapshotGetsNoRowThatWasWaitingForItsCellWhenItBegan() {
        String sql = "select id, body from t where n > 1";
        f = withKeyOnlyOldRows();
        f.engine.register(request("old", sql));
        f.answer(START);
        f.commit(11, 101, f.t.update(null, row(1, 2, UNSENT)), f.t.update(null, row(2, 2, UNSENT)));
        f.engine.register(request("new", sql));
        f.engine.publishSnapshots(f);
        f.commit(12, 102, f.t.update(null, row(2, 3, UNSENT)), f.t.update(null, row(3, 2, UNSENT)));

        assertThat(f.answer(fence("103:103:", 12), "1,2,a", "2,3,b", "3,2,c"))
                .containsExactlyInAnyOrder(
                        "old INSERTED {id=1, body=a}",
                        "old INSERTED {id=2, body=b}",
                        "old INSERTED {id=3, body=c}",
                        "new INSERTED {id=2, body=b}",
                        "new INSERTED {id=3, body=c}");
        assertThat(f.commit(13, 103, f.t.update(null, row(1, 2, "d"))))
                .contains("new UPDATED {id=1, body=d} was {id=1, body=a}");
    }

    @Test
    void aCellThatChangesBeforeTheFenceIsNotTakenFromTheRead() {
        f = withKeyOnlyOldRows();
        f.engine.register(request("a", "select id, body from t where n > 1"));
        f.answer(START);
        f.commit(11, 101, f.t.update(null, row(1, 2, UNSENT)));

        assertThat(f.answer(fence("104:104:", 13), "1,2,third")).isEmpty();
        assertThat(f.commit(12, 102, f.t.update(null, row(1, 2, "second"))))
                .containsExactly("a INSERTED {id=1, body=second}");
    }

    @Test
    void changesAreWithheldWhileARowFailsEvenAcrossARestart() {
        Request greatest = durable("select max(12 / n) as m from t");
        StateInMemory store = new StateInMemory();
        f.engine.register(greatest);
        f.answer(START, "1,6");

        assertThat(f.commit(11, 101, f.t.insert(2, 0, "x"), f.t.insert(3, 4, "x")))
                .containsExactly("a EVALUATION_FAILED");
        f.engine.checkpoint(store);
        restore(store, new ReadFixture(), greatest);
        assertThat(f.commit(12, 102, f.t.insert(4, 3, "x"))).containsExactly("a EVALUATION_FAILED");
        assertThat(f.commit(13, 103, f.t.delete(2, 0, "x")))
                .containsExactly("a UPDATED {m=4} was {m=2}", "a recovered");
    }

    @Test
    void aContradictionAppliesNothingOfItsTransactionAndStartsAfresh() {
        f.engine.register(request("a", TOP).withSnapshot());
        f.answer(START, "1,1");

        assertThat(f.commit(11, 101, f.t.insert(2, 2, "x"), f.t.delete(1, 7, "x")))
                .containsExactly("a OUT_OF_STEP");
        assertThat(f.answer(fence("102:102:", 11), "2,2"))
                .containsExactly("a RESET GAP", "a INSERTED " + top(2), "a recovered");
    }

    @Test
    void rowsMayShareAKeyUntilTheCommit() {
        f.engine.register(request("a", TOP));
        f.answer(START, "1,10", "2,20");

        assertThat(f.commit(
                        11,
                        101,
                        f.t.update(row(1, 10, "x"), row(2, 10, "x")),
                        f.t.update(row(2, 20, "x"), row(1, 20, "x"))))
                .containsExactlyInAnyOrder(
                        "a UPDATED {id=1, n=20} was {id=1, n=10}", "a UPDATED {id=2, n=10} was {id=2, n=20}");
        assertThat(f.commit(12, 102, f.t.insert(1, 30, "x"))).containsExactly("a OUT_OF_STEP");
    }

    @Test
    void truncationResetsPlainRowsAndCorrectsTheOthers() {
        f = withKeyOnlyOldRows();
        f.engine.register(request("a", "select id, n from t"));
        f.engine.register(request("b", "select min(n) as m from t"));
        f.answer(START, "1,1");
        f.engine.publishSnapshots(f);
        f.heard();

        assertThat(f.commit(11, 101, f.t.truncate(), f.t.insert(2, 2, "x")))
                .containsExactlyInAnyOrder("a RESET TRUNCATE", "a INSERTED " + top(2), "b UPDATED {m=2} was {m=1}");
    }

    @Test
    void pastItsQuotaOneStopsAtItsLastValidPositionAndAnotherGoesOn() {

        f.engine.register(request("a", TOP).withQuota(2000));
        f.engine.register(request("b", TOP));
        f.answer(START, "1,1");
        f.commit(11, 101, f.t.insert(2, 2, "x"));

        Outcome outcome =
                f.engine.dispatch(Transaction.of("0/12", inserts(3, 30)).withId(102));

        assertThat(outcome.batches()).extracting(ChangeBatch::subscription).containsExactly("b");
        assertThat(outcome.failures()).singleElement().satisfies(failure -> {
            assertThat(failure.code()).isEqualTo("QUOTA_EXCEEDED");
            assertThat(failure.position()).isEqualTo("0/11");
            assertThat(failure.message()).contains("2000 bytes at 0/12");
        });
        assertThat(f.commit(13, 103, f.t.delete(30, 30, "x")))
                .allMatch(line -> line.startsWith("b "))
                .hasSize(2);
    }

    @Test
    void oneThatHasStoppedStaysSoUntilItsQuotaChanges() {
        StateInMemory store = new StateInMemory();
        f.engine.register(durable(TOP).withQuota(2000));
        f.answer(START);
        assertThat(f.commit(11, 101, inserts(1, 100))).containsExactly("a QUOTA_EXCEEDED");
        f.engine.checkpoint(store);

        assertThat(restore(store, new ReadFixture(), durable(TOP).withQuota(2000)))
                .containsExactly("a QUOTA_EXCEEDED");
        assertThat(f.engine.nextRead()).isNull();
        f.engine.checkpoint(store);
        assertThat(restore(store, new ReadFixture(), durable(TOP))).containsExactly("a GAP");
        assertThat(f.answer(START)).containsExactly("a RESET GAP");
    }

    @Test
    void aJoinThatMultipliesIsStoppedBeforeItsPairsAreMade() {
        f.engine.register(request("a", "select count(*) from t x join t y on x.n = y.n"));
        String[] rows = IntStream.range(0, 100_000).mapToObj(i -> i + ",1").toArray(String[]::new);
        assertThat(f.answer(START, rows)).containsExactly("a QUOTA_EXCEEDED");
    }

    @Test
    void whenAllTogetherHaveNoRoomTheLargestGoes() {
        f = new ReadFixture(catalog -> EngineSettings.defaults().withRetainedTotalBytes(20_000));
        f.engine.register(request("large", TOP));
        f.answer(START);
        f.engine.register(request("small", "select max(n) as m from bag"));
        f.answer(START);

        assertThat(f.commit(11, 101, inserts(1, 200))).contains("large QUOTA_EXCEEDED");
        assertThat(f.commit(12, 102, f.bag.insert(1, 1))).containsExactly("small UPDATED {m=1} was {m=null}");
    }

    @Test
    void aNegativeLimitIsRefused() {
        assertThatThrownBy(() -> f.engine.register("a", Query.of("select id from t order by n limit ?", -1)))
                .hasMessageContaining("LIMIT must not be negative");
    }

    @Test
    void anEquivalentQueryUnregistersIt() {
        f.engine.register(request("a", TOP));
        assertThat(f.engine.unregisterQuery(Query.of("SELECT id, n FROM t ORDER BY 2 DESC LIMIT ?", 2)))
                .isEqualTo(1);
        assertThat(f.engine.nextRead()).isNull();
    }

    /** Into a new engine, with the engine's own states last. */
    private List<String> restore(StateInMemory store, ReadFixture next, Request member) {
        f = next;
        f.engine.restore(List.of(member), store.entriesOf("s"), f);
        store.names().stream()
                .filter(name -> name.startsWith("rows."))
                .forEach(name -> f.engine.restore(List.of(), store.entriesOf(name), f));
        return f.heard();
    }

    private RowChange[] inserts(int first, int last) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(id -> f.t.insert(id, id, "x"))
                .toArray(RowChange[]::new);
    }

    private static ReadFixture withKeyOnlyOldRows() {
        return new ReadFixture(catalog -> EngineSettings.defaults().withPartialOldRows(List.of(catalog.table("t"))));
    }

    private static Request durable(String sql) {
        return request("a", sql).durable("s", 1);
    }

    private static String top(int id) {
        return "{id=" + id + ", n=" + id + "}";
    }

    private static Object[] row(Object... cells) {
        return cells;
    }
}
