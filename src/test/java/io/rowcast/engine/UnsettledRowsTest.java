package io.rowcast.engine;

import static io.rowcast.engine.EngineFixture.MISSING;
import static io.rowcast.engine.EngineFixture.row;
import static io.rowcast.engine.ReadFixture.fence;
import static io.rowcast.engine.ReadFixture.request;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Tier;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** How a MATCH subscription with reads gets over rows that fail or lack a cell. */
class UnsettledRowsTest {
    private static final String DIVIDES = "select id, n from t where 10 / n > 1";

    private final ReadFixture f = new ReadFixture();

    @Test
    void mendedRowIsComparedWithWhatTheSubscriberHolds() {
        f.engine.register(request("a", DIVIDES));

        assertThat(f.commit(
                        10, 1, f.t.update(row(1, 2, ""), row(1, 0, "")), f.t.insert(2, 0, ""), f.t.insert(3, 1, "")))
                .containsExactly("a EVALUATION_FAILED", "a INSERTED {id=3, n=1}");
        assertThat(f.commit(11, 2, f.t.update(row(1, 0, ""), row(1, 5, ""))))
                .containsExactly("a UPDATED {id=1, n=5} was {id=1, n=2}");
        assertThat(f.commit(12, 3, f.t.update(row(2, 0, ""), row(2, 1, ""))))
                .containsExactly("a INSERTED {id=2, n=1}", "a recovered");
        assertThat(f.engine.nextRead()).isNull();
    }

    @Test
    void failingRowThatGoesIsDeletedAsItLastStood() {
        f.engine.register(request("a", DIVIDES));
        f.commit(10, 1, f.t.update(row(1, 2, ""), row(1, 0, "")));

        assertThat(f.commit(11, 2, f.t.delete(1, 0, ""))).containsExactly("a DELETED {id=1, n=2}", "a recovered");
    }

    @Test
    void rowThatFailedBeforeTheSubscriptionEntersWhenMended() {
        f.engine.register(request("a", DIVIDES));

        assertThat(f.commit(10, 1, f.t.update(row(1, 0, ""), row(1, 2, "")))).containsExactly("a INSERTED {id=1, n=2}");
    }

    @Test
    void truncateMendsAllRows() {
        f.engine.register(request("a", DIVIDES));
        f.commit(10, 1, f.t.insert(1, 0, ""));

        assertThat(f.commit(11, 2, f.t.truncate())).containsExactly("a RESET TRUNCATE", "a recovered");
    }

    @Test
    void mendedRowWithoutAKeyCausesAReset() {
        f.engine.register(request("a", "select m from bag where 10 / n > 1"));

        assertThat(f.commit(10, 1, f.bag.update(row(2, 7), row(0, 7)))).containsExactly("a EVALUATION_FAILED");
        assertThat(f.commit(11, 2, f.bag.delete(0, 7))).containsExactly("a RESET GAP", "a recovered");
    }

    @Test
    void tooManyFailingRowsCauseAReset() {
        f.engine.register(request("a", DIVIDES));
        RowChange[] failing = IntStream.rangeClosed(0, 10_000)
                .mapToObj(id -> f.t.insert(id, 0, ""))
                .toArray(RowChange[]::new);

        assertThat(f.commit(10, 1, failing)).startsWith("a EVALUATION_FAILED", "a LIMIT_EXCEEDED", "a RESET GAP");
    }

    @Test
    void missingNewCellIsReadByKeyAndWhatThatReadSawIsNotRepeated() {
        f.engine.register(request("a", "select id, body from t"));

        assertThat(f.commit(10, 740, f.t.insert(1, 0, MISSING), f.t.insert(2, 0, MISSING)))
                .isEmpty();
        assertThat(f.answer(fence("743:743:", 20), "1,newer")).containsExactly("a INSERTED {id=1, body=newer}");
        assertThat(f.commit(11, 741, f.t.update(row(1, 0, "old"), row(1, 0, "newer")), f.t.delete(2, 0, "gone")))
                .isEmpty();
        assertThat(f.commit(30, 743, f.t.update(row(1, 0, "newer"), row(1, 0, "newest"))))
                .containsExactly("a UPDATED {id=1, body=newest} was {id=1, body=newer}");
        assertThat(f.engine.nextRead()).isNull();
    }

    @Test
    void waiterIsKeptUntilEveryRowThatWasOwedIsDelivered() {
        f.engine.register(request("a", "select id, body from t"));
        f.commit(
                10,
                740,
                IntStream.rangeClosed(0, 1000)
                        .mapToObj(id -> f.t.insert(id, 0, MISSING))
                        .toArray(RowChange[]::new));
        AtomicBoolean ran = new AtomicBoolean();
        f.engine.afterWantedReads(() -> ran.set(true));

        f.answer(fence("741:741:", 10));
        assertThat(ran).isFalse();

        try (Read read = f.engine.nextRead()) {
            f.commit(11, 741, f.t.insert(2000, 0, MISSING));
            assertThat(f.answer(read, fence("741:741:", 10), "1000,x")).containsExactly("a INSERTED {id=1000, body=x}");
        }
        assertThat(ran).isTrue();
    }

    @Test
    void rowThatChangesDuringEveryReadIsStillDelivered() {
        f.engine.register(request("a", "select id, n, body from t"));
        f.commit(10, 740, f.t.insert(1, 0, MISSING));
        AtomicBoolean ran = new AtomicBoolean();
        f.engine.afterWantedReads(() -> ran.set(true));
        try (Read read = f.engine.nextRead()) {
            f.commit(30, 743, f.t.update(null, row(1, 1, MISSING)));

            assertThat(f.answer(read, fence("743:743:", 20), "1,0,x"))
                    .containsExactly("a INSERTED {id=1, n=0, body=x}");
        }
        assertThat(ran).isTrue();

        assertThat(f.answer(fence("744:744:", 30), "1,1,x"))
                .containsExactly("a UPDATED {id=1, n=1, body=x} was {id=1, n=0, body=x}");
    }

    @Test
    void missingOldCellMovesASubscriptionToRereadUnderItsId() {
        String sql = "select id from t where n > 0";
        Registration moves = f.engine.register(request("a", sql).withSnapshot().allowReread());
        f.engine.register(request("b", sql).allowReread());
        f.answer(fence("740:740:", 5), "1", "2");

        assertThat(f.commit(10, 740, f.t.delete(1, MISSING, MISSING))).containsExactly("b unanswered n");
        assertThat(moves.tier()).isEqualTo(Tier.REREAD);
        assertThat(moves.reason()).contains("without the whole old row");
        assertThat(f.answer(fence("741:741:", 10), "2")).containsExactly("a RESET GAP", "a INSERTED {id=2}");

        f.commit(11, 741, f.t.delete(2, MISSING, MISSING));
        assertThat(f.answer(fence("742:742:", 11))).containsExactly("a DELETED {id=2}");
    }

    @Test
    void failureThatWasHeldOnDiskKeepsBothItsRows() {
        ReadFixture small = new ReadFixture(
                catalog -> EngineSettings.defaults().withStagingBytes(1).withQueueBytes(1, 1 << 20));
        small.engine.register(request("a", DIVIDES).withSnapshot());
        try (Read read = small.engine.nextRead()) {
            small.commit(30, 750, small.t.update(row(1, 2, ""), row(1, 0, "")), small.t.insert(2, 1, ""));
            small.answer(read, fence("745:745:", 20), "1,2");
        }

        assertThat(small.commit(31, 751, small.t.update(row(1, 0, ""), row(1, 99, ""))))
                .containsExactly("a DELETED {id=1, n=2}", "a recovered");
    }
}
