package io.rowcast.spring.internal.ledger;

import static io.rowcast.spring.internal.ledger.Office.code;
import static io.rowcast.spring.internal.ledger.Office.eventually;
import static io.rowcast.spring.internal.ledger.Office.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Change;
import io.rowcast.SubscriptionFailure;
import io.rowcast.spring.internal.delivery.Recipient;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.store.Claimant;
import io.rowcast.spring.internal.store.Ledger;
import io.rowcast.spring.internal.store.Ledger.Cursor;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CouriersTest extends OfficeTests {

    @Test
    void deliversTheBacklogThenWhatFollowsAndTrimsBoth() throws Exception {
        office.commit(items, insert(1, "a"), insert(2, "b"));
        assertThat(office.calls).isEmpty();
        Listener listener = new Listener();
        Courier courier = office.claim(items, listener.ofEvents());
        office.sync(items, courier);
        office.calls.clear();

        office.commit(items, insert(3, "c"));
        office.sync(items, courier);

        assertThat(listener.calls).containsExactly("a", "b", "1:a,b", "c", "2:c");
        eventually(() -> assertThat(office.counted(items)).hasValue(0));
        assertThat(office.store.ledger().extent(items).bytes()).isZero();
        assertThat(office.store.ledger().cursor(items)).isEqualTo(new Cursor(3, 0));
        assertThat(office.calls).doesNotContain("read");
    }

    @Test
    void manyClaimsShareTheirStatementsAndIdleOnesCostNoneAtAStop() throws Exception {
        List<Long> numbers =
                Stream.generate(office::newSubscription).limit(1200).toList();
        Ledger former = office.store.ledger().as(claimant(7));
        former.take(numbers);
        long last = numbers.get(numbers.size() - 1);
        office.commit(last, insert(1, "a"));
        former.advance(last - 1, Cursor.START, new Cursor(5, 0));
        Listener listener = new Listener();

        numbers.forEach(number -> office.claim(number, listener.ofChanges()));
        office.restart();

        assertThat(listener.calls).containsExactly("a");
        assertThat(office.calls).filteredOn("take"::equals).hasSizeLessThan(400);
        assertThat(office.calls).doesNotContain("cursor", "extent");
        assertThat(office.calls).filteredOn("trim"::equals).hasSizeLessThan(3);
    }

    @Test
    void outOfTouchItOnlyAsksForItsClaimAgain() throws Exception {
        office.outOfTouch = true;
        office.commit(items, insert(1, "a"));
        Listener listener = new Listener();
        Courier courier = office.claim(items, listener.ofChanges());

        eventually(() -> assertThat(office.calls).hasSizeGreaterThan(1));
        assertThat(office.calls).containsOnly("take");
        assertThat(listener.calls).isEmpty();

        office.outOfTouch = false;
        office.sync(items, courier);
        assertThat(listener.calls).containsExactly("a");
    }

    @Test
    void acknowledgementsAreWrittenTogetherAndAStopLosesNone() throws Exception {
        Listener listener = new Listener();
        office.commit(
                items,
                Office.ALL,
                IntStream.range(0, 2000)
                        .mapToObj(i -> List.of(insert(i, "n" + i)))
                        .toList());
        office.claim(items, listener.ofChanges());

        office.restart();

        assertThat(listener.calls).hasSize(2000);
        assertThat(office.calls).filteredOn("advance"::equals).hasSizeBetween(1, 200);
        office.commit(items, insert(-1, "last"));
        Listener next = new Listener();
        office.sync(items, office.claim(items, next.ofBatches()));
        assertThat(next.calls).containsExactly("2001:last");
    }

    @Test
    void stopInterruptsAStuckCallAndTheNextStartGoesOnInsideTheBatch() throws Exception {
        List<String> ids = new CopyOnWriteArrayList<>();
        Recipient.Receiver<Change<?>> stuckOnSecond = change -> {
            ids.add(change.id());
            if (ids.size() == 2) {
                new CountDownLatch(1).await();
            }
        };
        office.claim(items, Listener.recipient(stuckOnSecond, null));
        office.commit(items, insert(1, "a"), insert(2, "b"), insert(3, "c"));
        eventually(() -> assertThat(office.store.ledger().cursor(items)).isEqualTo(new Cursor(1, 1)));

        office.reset();
        office.sync(items, office.claim(items, Listener.recipient(stuckOnSecond, null)));

        assertThat(ids).hasSize(4);
        assertThat(ids.get(2)).isEqualTo(ids.get(1));
        assertThat(office.store.ledger().extent(items).parked()).isZero();
    }

    @Test
    void aStopThatLeavesTheBacklogLetsTheCallUnderWayFinish() throws Exception {
        Listener listener = new Listener();
        CompletableFuture<Courier> courier = new CompletableFuture<>();
        office.commit(items, insert(1, "a"), insert(2, "b"));
        courier.complete(office.claim(
                items,
                Listener.recipient(
                        change -> {
                            listener.handle(Listener.name(change));
                            // It returns once the courier is closed.
                            courier.join().awaitDelivered(1, Deadline.after(Office.PATIENCE));
                        },
                        null)));
        eventually(() -> assertThat(listener.calls).isNotEmpty());

        office.couriers.stop(Deadline.after(Duration.ZERO), Deadline.after(Office.PATIENCE));

        assertThat(listener.calls).containsExactly("a");
        assertThat(office.store.ledger().cursor(items)).isEqualTo(new Cursor(1, 1));
    }

    @Test
    void stuckAndFailingSubscriptionsDelayNoOther() throws Exception {
        for (int i = 0; i < 4; i++) {
            long stuck = office.newSubscription();
            office.claim(stuck, Listener.recipient(change -> new CountDownLatch(1).await(), null));
            office.commit(stuck, insert(1, "a"));
            long failing = office.newSubscription();
            office.claim(failing, new Listener("1:a").ofBatches());
            office.commit(failing, insert(1, "a"));
        }
        Listener listener = new Listener();
        office.commit(items, insert(1, "a"));

        office.sync(items, office.claim(items, listener.ofChanges()));

        assertThat(listener.handled).containsExactly("a");
    }

    @Test
    void newClaimWaitsForTheLastCallOfTheClosedOneAndRepeatsNothing() throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        Listener listener = new Listener();
        Courier first = office.claim(items, Listener.recipient(null, batch -> {
            listener.handle(Listener.name(batch));
            release.await();
        }));
        office.commit(items, insert(1, "a"));
        office.commit(items, insert(2, "b"));
        eventually(() -> assertThat(listener.calls).hasSize(1));
        assertThatThrownBy(() -> office.claim(items, listener.ofBatches())).hasMessageContaining("claimed already");

        first.close();
        office.claim(items, listener.ofBatches()).close();
        Courier third = office.claim(items, listener.ofBatches());
        release.countDown();

        office.sync(items, third);
        assertThat(listener.calls).containsExactly("1:a", "2:b");
    }

    @Test
    void batchesThatAnotherClaimantHasHandledAndTrimmedAreNoDamage() throws Exception {
        Listener listener = new Listener();
        Courier courier = office.claim(items, listener.ofChanges());
        office.commit(items, insert(1, "a"));
        office.sync(items, courier);
        Ledger heir = office.store.ledger().as(claimant(7));
        eventually(() -> assertThat(heir.cursor(items)).isEqualTo(new Ledger.Cursor(2, 0)));

        office.muted = true;
        office.commit(items, insert(2, "b"));
        heir.take(List.of(items));
        assertThat(heir.advance(items, new Ledger.Cursor(2, 0), new Ledger.Cursor(3, 0)))
                .isTrue();
        heir.trim(items);
        office.couriers.committed(items, 2);
        office.sync(items, courier);
        office.muted = false;
        office.commit(items, insert(3, "c"));
        office.sync(items, courier);

        assertThat(listener.handled).containsExactly("a", "c");
        assertThat(office.failures).isEmpty();
    }

    @Test
    void aBidWhoseAnswerIsLostIsMadeAgainAlone() throws Exception {
        office.store.ledger().as(claimant(7)).take(List.of(items));
        office.commit(items, insert(1, "a"));
        office.losingAnswer.add("take");
        Listener listener = new Listener();

        office.sync(items, office.claim(items, listener.ofChanges()));

        assertThat(listener.calls).containsExactly("a");
        assertThat(office.failures).isEmpty();
    }

    @Test
    void aClaimThatIsClosedAmidItsBidIsReleasedAfterIt() throws Exception {
        office.store.ledger().as(claimant(7)).take(List.of(items));
        try (Connection blocking = office.database.begin("lock rowcast.rowcast_cursor")) {
            Courier courier = office.claim(items, new Listener().ofChanges());
            eventually(() -> assertThat(office.calls).contains("take"));
            courier.close();
            blocking.rollback();
        }

        eventually(() -> assertThat(office.calls).endsWith("release"));
    }

    @Test
    void aReleaseThatIsTriedAgainSparesTheNextCourier() throws Exception {
        long other = office.newSubscription();
        for (long number : List.of(items, other)) {
            office.commit(number, insert(1, "a"));
            Courier courier = office.claim(number, new Listener().ofChanges());
            office.sync(number, courier);
            office.losingAnswer.add("release");
            courier.close();
            if (number == items) {
                office.claim(number, new Listener().ofChanges());
            }
            eventually(() -> assertThat(office.losingAnswer).isEmpty());
        }

        eventually(() -> assertThat(office.calls).filteredOn("release"::equals).hasSizeGreaterThan(2));
        assertThat(office.calls).filteredOn("release"::equals).hasSize(3);
    }

    @Test
    void storeOutageParksNothingAndLosesNothing() throws Exception {
        Listener listener = new Listener("b");
        Courier courier = office.claim(items, listener.ofChanges());
        office.commit(items, insert(1, "a"));
        office.sync(items, courier);

        office.down = true;
        office.commit(items, insert(2, "b"), insert(3, "c"));
        eventually(() -> assertThat(office.calls).filteredOn("take"::equals).hasSizeGreaterThan(10));
        assertThat(code(courier)).isEqualTo("STORE_UNAVAILABLE");
        listener.refused.clear();
        office.down = false;

        office.sync(items, courier);
        assertThat(listener.handled).containsExactly("a", "b", "c");
        assertThat(courier.failure()).isNull();
        assertThat(office.failures).extracting(SubscriptionFailure::code).containsExactly("STORE_UNAVAILABLE");
        eventually(() -> assertThat(office.counted(items)).hasValue(0));
    }

    @Test
    void lostAnswerToAnAcknowledgementRepeatsNothing() throws Exception {
        Listener listener = new Listener();
        Courier courier = office.claim(items, listener.ofChanges());
        office.losingAnswer.add("advance");
        office.commit(items, insert(1, "a"));
        eventually(() -> assertThat(office.failures).hasSize(1));
        office.commit(items, insert(2, "b"));

        office.sync(items, courier);

        eventually(() -> assertThat(office.store.ledger().cursor(items)).isEqualTo(new Cursor(3, 0)));
        assertThat(listener.calls).containsExactly("a", "b");
    }

    @Test
    void outageOfTheListenersOwnDatabaseIsNotCountedAsAnAttempt() throws Exception {
        AtomicInteger calls = new AtomicInteger();
        ListenerCourier courier = office.claim(
                items,
                Listener.recipient(
                        change -> {
                            if (calls.incrementAndGet() < 4 * Office.ATTEMPTS) {
                                throw new IllegalStateException(new SQLException("shutting down", "57P01"));
                            }
                        },
                        null));
        office.commit(items, insert(1, "a"));

        office.sync(items, courier);

        assertThat(calls).hasValue(4 * Office.ATTEMPTS);
        assertThat(office.parked(items)).isEmpty();
    }

    @Test
    void missingBatchIsReportedAndNotSkipped() {
        Listener listener = new Listener();
        Courier courier = office.claim(items, listener.ofChanges());

        office.couriers.committed(items, 1);

        eventually(() -> assertThat(code(courier)).isEqualTo("DAMAGED_STATE"));
        assertThat(listener.calls).isEmpty();
    }

    private static Claimant claimant(long id) {
        return new Claimant() {
            @Override
            public long id() {
                return id;
            }
        };
    }
}
