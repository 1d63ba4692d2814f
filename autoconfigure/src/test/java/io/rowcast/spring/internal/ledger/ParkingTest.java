package io.rowcast.spring.internal.ledger;

import static io.rowcast.spring.internal.ledger.Office.ITEM;
import static io.rowcast.spring.internal.ledger.Office.answer;
import static io.rowcast.spring.internal.ledger.Office.code;
import static io.rowcast.spring.internal.ledger.Office.eventually;
import static io.rowcast.spring.internal.ledger.Office.insert;
import static io.rowcast.spring.internal.ledger.Office.rename;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.RowChange;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.store.Ledger;
import io.rowcast.spring.internal.store.Ledger.Cursor;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ParkingTest extends OfficeTests {

    private final Listener listener = new Listener("a1");

    @Test
    void laterChangesToTheKeyWaitWhileOthersFlowAlsoAfterARestart() throws Exception {
        ListenerCourier courier = parkFirstKey();

        assertThat(listener.calls).containsExactly("a1", "a1", "a1", "b1", "b2");
        assertThat(parked()).containsExactly("a1 java.lang.IllegalStateException", "a2 null");
        assertThat(courier.failure().message()).startsWith("2 changes are parked");
        assertThat(office.failures)
                .extracting(SubscriptionFailure::code)
                .containsExactly("LISTENER_FAILED", "LISTENER_FAILED", "PARKED");
        assertThat(office.failures).noneMatch(failure -> failure.message().contains("secret"));
        String id = office.parked(items).get(0).change().id();

        office.restart();
        Listener mended = new Listener();
        courier = office.claim(items, mended.ofChanges());
        office.commit(items, rename(1, "a2", "a3"), rename(2, "b2", "b3"));
        office.sync(items, courier);
        assertThat(mended.calls).containsExactly("b3");
        assertThat(code(courier)).isEqualTo("PARKED");
        assertThat(office.parked(items).get(0).change().id()).isEqualTo(id);
        eventually(() -> assertThat(office.counted(items))
                .hasValue(office.store.ledger().extent(items).bytes()));

        assertThat(answer(courier.retry(new Cursor(1, 0)))).isOne();
        office.commit(items, rename(1, "a3", "a4"));
        office.sync(items, courier);
        assertThat(mended.calls).containsExactly("b3", "a1", "a2", "a3", "a4");
        assertThat(courier.failure()).isNull();
        eventually(() -> assertThat(office.counted(items)).hasValue(0));
    }

    @Test
    void retryIsOneAttemptAndNeverOvertakes() throws Exception {
        ListenerCourier courier = parkFirstKey();
        listener.calls.clear();

        assertThat(answer(courier.retry(new Cursor(2, 0)))).isZero();
        assertThat(answer(courier.retry(new Cursor(9, 9)))).isZero();
        assertThat(answer(courier.retryAll())).isZero();

        assertThat(listener.calls).containsExactly("a1");
        assertThat(parked()).hasSize(2);
    }

    @Test
    void changeThatWaitedGetsItsOwnAttemptsAndIsThenBlamed() throws Exception {
        ListenerCourier courier = parkFirstKey();
        office.commit(items, rename(1, "a2", "a3"));
        office.sync(items, courier);
        listener.calls.clear();
        listener.refused.add("a2");

        assertThat(answer(courier.discard(new Cursor(1, 0)))).isOne();

        assertThat(listener.calls).containsExactly("a2", "a2", "a2");
        assertThat(parked()).containsExactly("a2 java.lang.IllegalStateException", "a3 null");
        assertThat(answer(courier.discardAll())).isEqualTo(2);
        assertThat(listener.calls).hasSize(3);
        assertThat(courier.failure()).isNull();
    }

    @Test
    void whatWaitedFlowsAfterAStopThatCameBetween() throws Exception {
        parkFirstKey();
        office.restart();
        office.store.ledger().unpark(items, new Cursor(1, 0));
        Listener next = new Listener();

        office.sync(items, office.claim(items, next.ofChanges()));

        assertThat(next.calls).containsExactly("a2");
    }

    @Test
    void resetWaitsForAllThatIsParked() throws Exception {
        ListenerCourier courier = parkFirstKey();
        office.commit(items, ITEM.truncate());
        office.commit(items, insert(3, "c1"));
        eventually(() -> assertThat(courier.failure().message()).contains("behind a RESET"));
        assertThat(courier.awaitDelivered(3, Deadline.after(Duration.ZERO))).isFalse();

        listener.refused.clear();
        assertThat(answer(courier.retryAll())).isEqualTo(2);

        office.sync(items, courier);
        assertThat(listener.handled).containsExactly("b1", "b2", "a1", "a2", "RESET", "c1");
    }

    @Test
    void failingResetPauses() throws Exception {
        listener.refused.add("RESET");
        ListenerCourier courier = office.claim(items, listener.ofChanges());
        office.commit(items, ITEM.truncate(), insert(3, "c1"));
        eventually(() -> assertThat(code(courier)).isEqualTo("PAUSED"));
        assertThat(listener.handled).isEmpty();

        assertThat(answer(courier.discard(courier.pausedAt()))).isOne();

        office.sync(items, courier);
        assertThat(listener.handled).containsExactly("c1");
    }

    @Test
    void batchListenerPausesUntilARetryADiscardOrARestart() throws Exception {
        Listener batches = new Listener("1:a", "2:b", "3:c");
        for (String name : List.of("a", "b", "c", "d")) {
            office.commit(items, insert(name.charAt(0), name));
        }
        ListenerCourier courier = office.claim(items, batches.ofBatches());
        eventually(() -> assertThat(courier.pausedAt()).isEqualTo(new Cursor(1, 0)));
        assertThat(courier.failure().message()).contains("paused at batch 1");
        assertThat(answer(courier.retryAll())).isZero();
        assertThat(batches.calls).containsExactly("1:a", "1:a", "1:a", "1:a");

        batches.refused.remove("1:a");
        assertThat(answer(courier.retryAll())).isOne();
        eventually(() -> assertThat(courier.pausedAt()).isEqualTo(new Cursor(2, 0)));
        assertThat(answer(courier.discard(new Cursor(1, 0)))).isZero();
        assertThat(answer(courier.discard(new Cursor(2, 0)))).isOne();
        eventually(() -> assertThat(courier.pausedAt()).isEqualTo(new Cursor(3, 0)));
        office.restart();
        batches.refused.clear();
        office.sync(items, office.claim(items, batches.ofBatches()));

        assertThat(batches.handled).containsExactly("1:a", "3:c", "4:d");
        assertThatThrownBy(() -> answer(courier.retryAll())).hasMessageContaining("UNAVAILABLE");
    }

    @Test
    void batchEventsStayWholeWhileChangeEventsAreParked() throws Exception {
        listener.refused.add("2:a2,b2");
        ListenerCourier courier = office.claim(items, listener.ofEvents());
        office.commit(items, insert(1, "a1"), insert(2, "b1"));
        office.commit(items, rename(1, "a1", "a2"), rename(2, "b1", "b2"));
        eventually(() -> assertThat(courier.pausedAt()).isEqualTo(new Cursor(2, 2)));

        listener.refused.clear();
        assertThat(answer(courier.retryAll())).isEqualTo(3);

        assertThat(listener.handled).containsExactly("b1", "1:a1,b1", "b2", "a1", "a2", "2:a2,b2");
    }

    @Test
    void listenerThatNowTakesBatchesWaitsForWhatItHadParked() throws Exception {
        parkFirstKey();
        office.restart();
        Listener batches = new Listener();
        ListenerCourier courier = office.claim(items, batches.ofBatches());
        office.commit(items, rename(1, "a2", "a3"));
        eventually(() -> assertThat(String.valueOf(courier.failure())).contains("all later ones wait"));

        answer(courier.retryAll());

        office.sync(items, courier);
        assertThat(batches.calls).containsExactly("1:a1", "2:a2", "3:a3");
    }

    @Test
    void pausesRatherThanParkTooManyKeys() throws Exception {
        parkFirstKey();
        office.restart();
        byte[] payload =
                office.store.ledger().parked(items, Progress.ORIGIN, 1).get(0).payload();
        Cursor at = office.store.ledger().cursor(items);
        for (int i = 1; i < Parking.MAX_KEYS; i++) {
            Ledger.Parked more = new Ledger.Parked(items, new Cursor(2, 1 + i), "k" + i, payload, "x", Instant.now());
            office.store.ledger().park(more, at, at);
        }
        ListenerCourier full = office.claim(items, listener.ofChanges());

        office.commit(items, rename(1, "a2", "a3"), insert(3, "c1"), insert(4, "a1"), insert(5, "e1"));

        eventually(() -> assertThat(String.valueOf(full.failure())).contains("PAUSED", "10000 keys are parked"));
        assertThat(full.pausedAt()).isEqualTo(new Cursor(3, 2));
        assertThat(listener.handled).containsExactly("b1", "b2", "c1");
    }

    @Test
    void eachKeyKeepsItsOrderThroughFailuresLostAnswersAndRestarts() throws Exception {
        Random random = new Random(5);
        Map<Character, List<String>> written = new TreeMap<>();
        listener.refused.clear();
        ListenerCourier courier = office.claim(items, listener.ofChanges());
        for (int round = 0; round < 60; round++) {
            List<RowChange> changes = new ArrayList<>();
            for (char key = 'a'; key < 'g'; key++) {
                if (key == 'a' || random.nextBoolean()) {
                    String name = key + "" + round;
                    written.computeIfAbsent(key, any -> new ArrayList<>()).add(name);
                    changes.add(rename(key, "", name));
                    if (random.nextInt(12) == 0) {
                        listener.refused.add(name);
                    }
                }
            }
            office.commit(items, changes.toArray(RowChange[]::new));
            switch (random.nextInt(12)) {
                case 0 -> office.losingAnswer.add("park");
                case 1 -> office.losingAnswer.add("unpark");
                case 2 -> office.losingAnswer.add("blame");
                case 3 -> {
                    listener.refused.removeIf(name -> name.hashCode() % 2 == 0);
                    answer(courier.retryAll().exceptionally(lost -> 0L));
                }
                case 4 -> {
                    office.restart();
                    courier = office.claim(items, listener.ofChanges());
                }
                default -> {}
            }
        }
        office.sync(items, courier);
        office.losingAnswer.clear();
        listener.refused.clear();
        answer(courier.retryAll());

        assertThat(listener.handled.stream().collect(Collectors.groupingBy(name -> name.charAt(0))))
                .isEqualTo(written);
        assertThat(parked()).isEmpty();
    }

    private ListenerCourier parkFirstKey() throws InterruptedException {
        ListenerCourier courier = office.claim(items, listener.ofChanges());
        office.commit(items, insert(1, "a1"), insert(2, "b1"));
        office.commit(items, rename(1, "a1", "a2"), rename(2, "b1", "b2"));
        office.sync(items, courier);
        return courier;
    }

    private List<String> parked() {
        return office.parked(items).stream()
                .map(parked -> Listener.name(parked.change()) + " " + parked.failure())
                .toList();
    }
}
