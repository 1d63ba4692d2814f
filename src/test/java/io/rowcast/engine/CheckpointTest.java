package io.rowcast.engine;

import static io.rowcast.engine.EngineFixture.MISSING;
import static io.rowcast.engine.EngineFixture.row;
import static io.rowcast.engine.ReadFixture.fence;
import static io.rowcast.engine.ReadFixture.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CheckpointTest {

    private static final Fence START = fence("100:100:", 10);
    private static final Request ROWS =
            durable("select id, n from t where 12 / n > 2").withSnapshot();
    private static final Request GROUPS = durable("select body, count(*) as c from t group by body");

    private final StateInMemory store = new StateInMemory();
    private ReadFixture f = new ReadFixture();

    @Test
    void rowsGoOnWithoutANewSnapshotAndUnderTheirFence() {
        f.engine.register(ROWS);
        f.answer(fence("100:102:100", 10), "1,1");

        assertThat(restart(ROWS)).isEmpty();
        assertThat(f.engine.nextRead()).isNull();
        assertThat(f.engine.needsCheckpoint()).isFalse();
        assertThat(f.commit(8, 101, f.t.insert(1, 1, "x"))).isEmpty();
        assertThat(f.commit(9, 100, f.t.insert(2, 1, "x"))).containsExactly("a INSERTED {id=2, n=1}");
    }

    @Test
    void aSnapshotThatHadNotComeIsStillOwed() {
        f.engine.register(ROWS);
        restart(ROWS);
        assertThat(f.answer(START)).containsExactly("a RESET SNAPSHOT");
    }

    @Test
    void aFailingRowIsStillKnownAsTheSubscriberHoldsIt() {
        f.engine.register(ROWS);
        f.answer(START, "1,1");
        f.commit(11, 101, f.t.update(row(1, 1, "x"), row(1, 0, "x")));

        assertThat(restart(ROWS)).containsExactly("a EVALUATION_FAILED");
        assertThat(f.commit(12, 102, f.t.update(row(1, 0, "x"), row(1, 2, "x"))))
                .containsExactly("a UPDATED {id=1, n=2} was {id=1, n=1}", "a recovered");
    }

    @Test
    void aRowThatWaitedForAReadIsStillRead() {
        Request all = durable("select * from t");
        f.engine.register(all);
        f.commit(11, 101, f.t.insert(1, 1, MISSING));
        restart(all);
        assertThat(f.answer(fence("102:102:", 11), "1,1,x")).containsExactly("a INSERTED {id=1, n=1, body=x}");
    }

    @Test
    void aCheckpointWritesOnlyTheGroupsThatChanged() {
        f.engine.register(GROUPS);
        f.answer(START, IntStream.range(0, 500).mapToObj(i -> "g" + i + ",1").toArray(String[]::new));
        restart(GROUPS);
        assertThat(f.engine.nextRead()).isNull();
        assertThat(f.engine.needsCheckpoint()).isFalse();

        assertThat(f.commit(11, 101, f.t.update(row(1, 0, "g1"), row(1, 0, "g2"))))
                .containsExactly("a DELETED {body=g1, c=1}", "a UPDATED {body=g2, c=2} was {body=g2, c=1}");
        store.writes = 0;
        f.engine.checkpoint(store);
        assertThat(store.writes).as("the summary and two groups").isEqualTo(3);
    }

    @Test
    void aGroupKeepsTheWaysInWhichItsKeyPrints() {
        Request loose = durable("select body::numeric as k, count(*) as c from t group by 1");
        f.engine.register(loose);
        f.answer(START, "1.0,1", "1.00,1", "1.000,1");
        f.engine.checkpoint(store);
        f.commit(11, 101, f.t.delete(1, 0, "1.0"));

        restart(loose);
        assertThat(f.commit(12, 102, f.t.delete(2, 0, "1.00")))
                .containsExactly("a DELETED {k=1.00, c=2}", "a INSERTED {k=1.000, c=1}");
    }

    @Test
    void aFailingGroupIsStillKnownAsSubscribersHoldIt() {
        Request ratio = durable("select 12 / count(*) as q from t");
        f.engine.register(ratio);
        f.answer(START, "1");
        f.commit(11, 101, f.t.truncate());

        assertThat(restart(ratio)).containsExactly("a EVALUATION_FAILED");
        assertThat(f.commit(12, 102, f.t.insert(1, 0, "x"), f.t.insert(2, 0, "x")))
                .containsExactly("a UPDATED {q=6} was {q=12}", "a recovered");
    }

    @Test
    void aClosedWindowIsNotEmittedAgain() {
        Request closing = durable("select count(*) as c from tumble(ping, seen, '1 hour') group by window_start")
                .closeAfter(Duration.ZERO);
        Instant noon = Instant.parse("2025-01-01T12:00:00Z");
        f.engine.register(closing);
        f.answer(START);
        f.commit(
                11,
                101,
                f.ping.insert(1, noon.minusSeconds(1), 0),
                f.ping.insert(2, noon, 0),
                f.ping.insert(3, noon, 0));
        f.engine.advanceTime(noon, f);
        assertThat(f.heard()).containsExactly("a INSERTED {c=1}");

        restart(closing);
        f.engine.advanceTime(noon.plusSeconds(3600), f);
        assertThat(f.heard()).containsExactly("a INSERTED {c=2}");
    }

    @Test
    void aRereadIsComparedWithItsStoredAnswer() {
        f = new ReadFixture(ReadFixture::withoutOldRows);
        Request bag = durable("select n from bag").withSnapshot().allowReread();
        f.engine.register(bag);
        f.answer(START, "1", "2");
        f.engine.checkpoint(store);
        f.commit(11, 101, f.bag.insert(3, 0));
        f.answer(fence("102:102:", 11), "2", "3");

        f.engine.checkpoint(store);
        f = new ReadFixture(ReadFixture::withoutOldRows);
        f.engine.restore(List.of(bag), store.entriesOf("state"), f);
        assertThat(f.answer(fence("103:103:", 12), "3", "4")).containsExactly("a DELETED {n=2}", "a INSERTED {n=4}");
    }

    @Test
    void aRereadThatFindsNothingNewWritesNothing() {
        f = new ReadFixture(ReadFixture::withoutOldRows);
        f.engine.register(durable("select n from bag").withSnapshot().allowReread());
        f.answer(START, "1");
        f.engine.checkpoint(store);
        f.commit(11, 101, f.bag.insert(3, 0));

        assertThat(f.answer(fence("102:102:", 11), "1")).isEmpty();
        assertThat(f.engine.needsCheckpoint()).isFalse();
    }

    @Test
    void aStateStoresTheAnswerOfItsLatestReread() {
        String sql = "select n from t";
        Request stays = request("stays", sql).durable("state", 2);
        Request later = request("later", sql).durable("state", 3).withSnapshot().allowReread();
        f.engine.register(stays);
        f.engine.register(durable(sql).withSnapshot().allowReread());
        f.answer(START, "1,1");
        f.commit(11, 101, f.t.update(null, row(1, 2, "x")));
        f.answer(fence("102:102:", 11), "2,1");
        f.engine.checkpoint(store);
        f.engine.unregister("a");
        f.engine.register(later);
        f.answer(fence("102:102:", 11), "2,1");
        f.commit(12, 102, f.t.update(null, row(1, 3, "x")));
        f.answer(fence("103:103:", 12), "3,1");
        f.engine.checkpoint(store);

        f = new ReadFixture();
        f.engine.restore(List.of(stays, later), store.entriesOf("state"), f);
        assertThat(f.answer(fence("104:104:", 13), "4,1")).containsExactly("later UPDATED {n=4} was {n=3}");
    }

    @Test
    void theFirstSubscriptionIsResetAtTheLastPosition() {
        f.commit(11, 101);
        f.engine.register(durable("select id from t"));
        f.engine.reset("a", f);
        assertThat(f.batches).extracting(ChangeBatch::position).containsExactly("0/11");
    }

    @Test
    void stateThatWasMadeForOtherColumnsIsNotUsed() {
        Request total = durable("select sum(n) as s from t");
        f.engine.register(total);
        f.answer(START, "1,1,5");
        f.engine.checkpoint(store);

        f = new ReadFixture(
                ReadFixture.DDL.replace("key, n int,", "key, n bigint,"), catalog -> EngineSettings.defaults());
        f.engine.restore(List.of(total), store.entriesOf("state"), f);
        assertThat(f.answer(START, "1,1,7")).containsExactly("a RESET GAP", "a INSERTED {s=7}");
    }

    @Test
    void oneThatTakesNeitherASnapshotNorAResetIsToldThatItsStateWasOfNoUse() {
        Request arrivals =
                durable("select n, m from bag").on(Change.Kind.INSERTED).allowReread();
        f = new ReadFixture(ReadFixture::withoutOldRows);
        f.engine.register(arrivals);
        f.answer(START, "1,5");
        f.engine.checkpoint(store);

        f = new ReadFixture(ReadFixture.DDL.replace("m int", "m bigint"), ReadFixture::withoutOldRows);
        f.engine.restore(List.of(arrivals), store.entriesOf("state"), f);
        assertThat(f.heard()).containsExactly("a GAP");
    }

    @Test
    void aColumnThatTheQueryDoesNotReadMayBeAdded() {
        f.engine.register(GROUPS);
        f.answer(START, "x,1");
        f.engine.checkpoint(store);

        f = new ReadFixture(
                ReadFixture.DDL.replace("key, n int,", "key, more int, n int,"), catalog -> EngineSettings.defaults());
        f.engine.restore(List.of(GROUPS), store.entriesOf("state"), f);
        assertThat(f.commit(11, 101, f.t.insert(2, 0, 0, "x")))
                .containsExactly("a UPDATED {body=x, c=2} was {body=x, c=1}");
    }

    @Test
    void aGapResetsEverythingAndReadsAggregatesAgain() {
        f.engine.register(GROUPS);
        f.answer(START, "x,1");
        restart(GROUPS);
        f.engine.register(request("rows", "select id from t").after(fence("900:900:", 90)));

        f.engine.resetAll(f);
        assertThat(f.heard()).containsExactly("rows RESET GAP");
        assertThat(f.answer(fence("50:50:", 5), "y,1")).containsExactly("a RESET GAP", "a INSERTED {body=y, c=1}");
        assertThat(f.commit(6, 51, f.t.insert(7, 0, "z"))).contains("rows INSERTED {id=7}");
    }

    @Test
    void unregisteringRemovesEveryEntry() {
        f.engine.register(GROUPS);
        f.answer(START, "x,1");
        f.engine.checkpoint(store);
        f.engine.unregister("a");
        f.engine.checkpoint(store);
        assertThat(store.size()).isZero();
    }

    @Test
    void oneStateServesOneQuery() {
        f.engine.register(GROUPS);
        assertThatThrownBy(
                        () -> f.engine.register(request("b", "select * from t").durable("state", 2)))
                .hasMessageContaining("belongs to a different query");
    }

    @Test
    void aLaterFormatIsRefusedAndLeftAsItIs() {
        f.engine.register(GROUPS);
        f.engine.checkpoint(store);
        store.entriesOf("state").next().getValue()[0] = 2;

        f = new ReadFixture();
        assertThatThrownBy(() -> f.engine.restore(List.of(GROUPS), store.entriesOf("state"), f))
                .hasMessageContainingAll("DAMAGED_STATE", "format 2");
        assertThat(f.engine.size()).isZero();
        assertThat(f.engine.needsCheckpoint()).isFalse();
    }

    private List<String> restart(Request request) {
        f.engine.checkpoint(store);
        f = new ReadFixture();
        f.engine.restore(List.of(request), store.entriesOf("state"), f);
        return f.heard();
    }

    private static Request durable(String sql) {
        return request("a", sql).durable("state", 1);
    }
}
