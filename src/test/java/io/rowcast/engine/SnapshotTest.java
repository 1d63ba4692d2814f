package io.rowcast.engine;

import static io.rowcast.engine.EngineFixture.row;
import static io.rowcast.engine.ReadFixture.fence;
import static io.rowcast.engine.ReadFixture.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The fence, with the database's part played by hand so that every race can be set up exactly. */
class SnapshotTest {
    private final ReadFixture f = new ReadFixture();

    @Test
    void listenerThatUnregistersGetsNoMoreOfItsSnapshot() {
        ReadFixture small = new ReadFixture(catalog -> EngineSettings.defaults().withBatchSize(1));
        small.engine.register(request("a", "select id from t").withSnapshot());
        List<ChangeBatch<Row>> batches = new ArrayList<>();
        try (Read read = small.engine.nextRead()) {
            read.begin(fence("740:740:", 5));
            ReadFixture.addRows(read, "1", "2");
            read.install(new ResultListener() {
                @Override
                public void onBatch(Registration subscription, ChangeBatch<Row> batch) {
                    batches.add(batch);
                    small.engine.unregister("a");
                }

                @Override
                public void onUnanswered(Registration subscription, UnansweredCell cell) {}

                @Override
                public void onFailure(Registration subscription, SubscriptionFailure failure) {}
            });
        }

        assertThat(batches).hasSize(1);
    }

    @Test
    void changesThatTheFenceSawAreDroppedBeforeAndAfterTheInstall() {
        subscribe(f, "a");
        try (Read read = f.engine.nextRead()) {
            assertThat(f.commit(10, 739, f.t.insert(1, 0, ""))).isEmpty();
            assertThat(f.commit(11, 742, f.t.insert(2, 0, ""))).isEmpty();

            assertThat(f.answer(read, fence("740:745:742", 20), "1", "3"))
                    .containsExactly("a RESET SNAPSHOT", "a INSERTED {id=1}", "a INSERTED {id=3}", "a INSERTED {id=2}");
        }

        assertThat(f.commit(12, 743, f.t.insert(3, 0, ""))).isEmpty();
        assertThat(f.commit(20, 745, f.t.insert(4, 0, ""))).containsExactly("a INSERTED {id=4}");
        assertThat(f.batches).extracting(ChangeBatch::sequence).containsExactly(1L, 2L, 3L);
        assertThat(f.batches).extracting(ChangeBatch::position).containsExactly("0/20", "0/11", "0/20");
    }

    @Test
    void idsOfThirtyTwoBitsAreWidened() {
        subscribe(f, "a");
        f.answer(fence("4294967290:4294967301:4294967295", 20), "1", "2");

        assertThat(f.commit(10, 4294967292L, f.t.insert(1, 0, ""))).isEmpty();
        assertThat(f.commit(11, 3, f.t.insert(2, 0, ""))).isEmpty();
        assertThat(f.commit(12, 4294967295L, f.t.insert(3, 0, ""))).containsExactly("a INSERTED {id=3}");
        assertThat(f.commit(13, 5, f.t.insert(4, 0, ""))).containsExactly("a INSERTED {id=4}");
    }

    @Test
    void fenceIsRetiredOnceTheStreamHasPassedIt() {
        subscribe(f, "a");
        f.answer(fence("740:740:", 20));

        assertThat(f.commit(21, 741, f.t.insert(1, 0, ""))).hasSize(1);
        assertThat(f.commit(22, 700, f.t.insert(2, 0, "")))
                .as("an id that has come round again")
                .hasSize(1);
    }

    @Test
    void truncateThatTheSnapshotSawIsDropped() {
        subscribe(f, "a");
        f.answer(fence("745:745:", 20), "1");

        assertThat(f.commit(10, 743, f.t.truncate())).isEmpty();
        assertThat(f.commit(30, 746, f.t.truncate())).containsExactly("a RESET TRUNCATE");
    }

    @Test
    void readThatMissesACommitStreamedBeforeItWasVisibleIsRefused() {
        f.commit(10, 742, f.t.insert(1, 0, ""));
        subscribe(f, "a");
        try (Read read = f.engine.nextRead()) {
            assertThat(read.begin(fence("742:745:742", 20))).isFalse();
            assertThat(f.engine.nextRead()).as("before the close").isNull();
        }

        assertThat(f.answer(fence("745:745:", 20), "1")).containsExactly("a RESET SNAPSHOT", "a INSERTED {id=1}");
    }

    @Test
    void laterFenceDoesNotVouchForAnEarlierOne() {
        f.commit(10, 742, f.t.insert(1, 0, ""));
        subscribe(f, "a");
        f.engine.register(request("b", "select n from t").withSnapshot());
        Read slow = f.engine.nextRead();
        f.answer(fence("745:745:", 20), "0,1");

        assertThat(slow.begin(fence("742:745:742", 20))).isFalse();
    }

    @Test
    void commitFromBeforeTheIdsWrappedAroundBlocksNoRead() {
        f.commit(10, 742, f.t.insert(1, 0, ""));
        subscribe(f, "a");

        assertThat(f.answer(fence("3000000000:3000000000:", 20), "1")).hasSize(2);
    }

    @Test
    void changeWithoutAnIdThatRacedTheReadIsNeverGuessed() {
        subscribe(f, "a");
        try (Read read = f.engine.nextRead()) {
            f.engine.dispatch(Transaction.of("0/10", f.t.insert(1, 0, "")), f);
            read.begin(fence("745:745:", 20));

            assertThat(read.install(f)).isFalse();
        }
        f.answer(fence("745:745:", 20), "1");
        f.engine.dispatch(Transaction.of("0/11", f.t.insert(2, 0, "")), f);

        assertThat(f.answer(fence("745:745:", 20), "1", "2")).startsWith("a RESET GAP");
    }

    @Test
    void thoseWhoWaitShareAReadAndALaterOneGetsItsOwn() {
        subscribe(f, "a");
        f.engine.register(request("b", "SELECT id FROM t").withSnapshot().on(Change.Kind.INSERTED));
        try (Read read = f.engine.nextRead()) {
            subscribe(f, "c");
            f.commit(30, 750, f.t.insert(2, 0, ""));

            assertThat(read.starting()).extracting(Registration::id).containsExactly("a", "b");
            assertThat(f.answer(read, fence("745:745:", 20), "1"))
                    .containsExactly(
                            "a RESET SNAPSHOT",
                            "a INSERTED {id=1}",
                            "b INSERTED {id=1}",
                            "a INSERTED {id=2}",
                            "b INSERTED {id=2}");
        }

        assertThat(f.answer(fence("751:751:", 30), "1", "2")).hasSize(3).allMatch(line -> line.startsWith("c "));
    }

    @Test
    void subscriptionMadeDuringATransactionSeesNoneOfIt() {
        try (OpenTransaction open = f.engine.begin()) {
            open.add(f.t.insert(1, 0, ""));
            subscribe(f, "a");
            f.engine.register(request("b", "select id from t"));
            open.add(f.t.insert(2, 0, ""));

            assertThat(f.engine.nextRead()).isNull();
            open.commit("0/10", 742, f);
        }

        assertThat(f.answer(fence("745:745:", 20), "1", "2")).hasSize(3).allMatch(line -> line.startsWith("a "));
        assertThat(f.commit(30, 750, f.t.insert(3, 0, ""))).hasSize(2);
    }

    @Test
    void subscriptionAfterAFenceGetsOnlyLaterCommits() {
        f.engine.register(request("a", "select id from t").after(fence("740:745:742", 20)));

        assertThat(f.commit(10, 741, f.t.insert(1, 0, ""))).isEmpty();
        assertThat(f.commit(11, 742, f.t.insert(2, 0, ""))).containsExactly("a INSERTED {id=2}");
        assertThat(f.engine.nextRead()).isNull();
    }

    @Test
    void failedReadIsReportedOnceAndTriedAgain() {
        subscribe(f, "a");
        for (int attempt = 1; attempt <= 2; attempt++) {
            try (Read read = f.engine.nextRead()) {
                read.fail("READ_TIMEOUT", "too slow", f);

                assertThat(read.failures()).isEqualTo(attempt);
            }
        }

        assertThat(f.answer(fence("745:745:", 20)))
                .containsExactly("a READ_TIMEOUT", "a RESET SNAPSHOT", "a recovered");
    }

    @Test
    void misuseIsRefused() {
        subscribe(f, "a");
        Read read = f.engine.nextRead();

        assertThatThrownBy(() -> read.install(f)).hasMessageContaining("no fence");
        assertThatThrownBy(() -> read.add(new String[] {"x"})).hasMessageStartingWith("INVALID_VALUE: column 1");
        assertThatThrownBy(() -> read.add(new String[] {"1", "2"})).hasMessageContaining("a row has 2 cells");
        f.answer(read, fence("745:745:", 20));
        assertThatThrownBy(() -> read.install(f)).hasMessageContaining("ended already");
    }

    @Test
    void readThatNobodyWaitsForIsGivenUp() {
        subscribe(f, "a");
        List<String> done = new ArrayList<>();
        f.engine.afterWantedReads(() -> done.add("done"));
        try (Read read = f.engine.nextRead()) {
            assertThat(done).isEmpty();
            f.engine.unregister("a");

            assertThat(read.isWanted()).isFalse();
            assertThat(done).hasSize(1);
        }
        assertThat(f.engine.nextRead()).isNull();
    }

    @Test
    void suspendedSubscriptionGoesOnWithAResetAndTheNextSequence() {
        subscribe(f, "a");
        f.engine.register(request("b", "select id from t"));
        f.answer(fence("745:745:", 20));
        f.engine.suspend("a");
        f.engine.suspend("b");

        assertThat(f.commit(30, 750, f.t.insert(1, 0, ""))).isEmpty();
        f.engine.reset("a", f);
        f.engine.reset("b", f);

        assertThat(f.answer(fence("751:751:", 30), "1"))
                .containsExactly("b RESET GAP", "a RESET GAP", "a INSERTED {id=1}");
        assertThat(f.commit(40, 752, f.t.insert(2, 0, ""))).hasSize(2);
        assertThat(f.batches)
                .filteredOn(batch -> batch.subscription().equals("a"))
                .extracting(ChangeBatch::sequence)
                .containsExactly(1L, 2L, 3L);
    }

    @Test
    void snapshotAndHeldChangesPassThroughTheDisk() {
        ReadFixture small = new ReadFixture(
                catalog -> EngineSettings.defaults().withBatchSize(7).withQueueBytes(20_000, 1 << 30));
        subscribe(small, "a");
        try (Read read = small.engine.nextRead()) {
            small.commit(30, 750, inserts(small, 500, 1000));
            small.commit(31, 751, small.t.update(row(1, 0, ""), row(-1, 0, "")));
            small.answer(
                    read,
                    fence("745:745:", 20),
                    IntStream.range(0, 500).mapToObj(String::valueOf).toArray(String[]::new));
        }

        StrictFold fold = new StrictFold(row -> List.of(row.toString()));
        small.batches.forEach(batch -> fold.apply(batch, Set.of()));
        assertThat(fold.rows()).hasSize(1000).containsKey(-1).doesNotContainKey(1);
        assertThat(small.batches).allMatch(batch -> batch.changes().size() <= 7);
        assertThat(small.batches)
                .filteredOn(ChangeBatch::complete)
                .extracting(ChangeBatch::position)
                .containsExactly("0/20", "0/30", "0/31");
        assertThat(small.batches.stream()
                        .flatMap(batch -> batch.changes().stream())
                        .map(Change::id))
                .doesNotHaveDuplicates();
    }

    @Test
    void changesThatOverflowTheDiskRefuseTheInstall() {
        ReadFixture tiny = new ReadFixture(catalog -> EngineSettings.defaults().withQueueBytes(1, 100));
        subscribe(tiny, "a");
        try (Read read = tiny.engine.nextRead()) {
            tiny.commit(30, 750, inserts(tiny, 0, 100));
            read.begin(fence("745:745:", 20));

            assertThat(read.install(tiny)).isFalse();
        }
        assertThat(tiny.answer(fence("751:751:", 30), "1"))
                .containsExactly("a LIMIT_EXCEEDED", "a RESET SNAPSHOT", "a INSERTED {id=1}", "a recovered");
    }

    private static RowChange[] inserts(ReadFixture fixture, int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(id -> fixture.t.insert(id, 0, ""))
                .toArray(RowChange[]::new);
    }

    private static void subscribe(ReadFixture fixture, String id) {
        fixture.engine.register(request(id, "select id from t").withSnapshot());
    }
}
