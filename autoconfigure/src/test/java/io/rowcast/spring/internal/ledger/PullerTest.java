package io.rowcast.spring.internal.ledger;

import static io.rowcast.spring.internal.ledger.Office.answer;
import static io.rowcast.spring.internal.ledger.Office.code;
import static io.rowcast.spring.internal.ledger.Office.eventually;
import static io.rowcast.spring.internal.ledger.Office.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.engine.StoredBatch;
import io.rowcast.spring.internal.store.Ledger.Cursor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PullerTest extends OfficeTests {

    private final Semaphore signals = new Semaphore(0);

    @BeforeEach
    void commitThree() {
        List.of("a", "b", "c").forEach(name -> office.commit(items, insert(1, name)));
    }

    @Test
    void readsTheBacklogAndWhatFollowsAndBeginsAgainAtTheFirstUnacknowledged() throws Exception {
        Puller puller = pull();
        assertThat(take(puller, 3)).containsExactly("1:a", "2:b", "3:c");
        assertThat(puller.poll()).isNull();
        signals.drainPermits();
        office.commit(items, insert(1, "d"));
        eventually(() -> assertThat(signals.availablePermits()).isPositive());
        assertThat(take(puller, 1)).containsExactly("4:d");

        assertThat(answer(puller.acknowledge(2))).isTrue();
        assertThat(office.store.ledger().cursor(items)).isEqualTo(new Cursor(3, 0));
        assertThat(answer(puller.startAfter(2))).isTrue();
        assertThat(take(puller, 1)).containsExactly("3:c");

        signals.drainPermits();
        office.restart();
        assertThat(puller.hasEnded()).isTrue();
        assertThat(signals.availablePermits()).isPositive();
        assertThat(take(pull(), 2)).containsExactly("3:c", "4:d");
    }

    @Test
    void acknowledgingIsIdempotentAndNeverGoesBackOrPastTheLast() {
        Puller puller = pull();

        assertThat(Stream.of(4L, Long.MAX_VALUE, -1L, 0L, 2L, 2L, 1L)
                        .map(sequence -> answer(puller.acknowledge(sequence))))
                .containsExactly(false, false, false, true, true, true, true);

        assertThat(office.store.ledger().cursor(items)).isEqualTo(new Cursor(3, 0));
    }

    @Test
    void startsAfterASequenceWithoutAcknowledgingIt() throws Exception {
        Puller puller = pull();
        CompletableFuture<Boolean> known = puller.startAfter(2);
        assertThat(take(puller, 1)).containsExactly("3:c");
        assertThat(answer(known)).isTrue();

        assertThat(answer(puller.startAfter(4))).isFalse();
        assertThat(take(puller, 1)).containsExactly("1:a");

        answer(puller.acknowledge(2));
        assertThat(answer(puller.startAfter(0))).isTrue();
        assertThat(take(puller, 1)).containsExactly("3:c");
    }

    @Test
    void outageFailsAnAcknowledgementAndOnlyDelaysTheReader() throws Exception {
        office.down = true;
        Puller puller = pull();
        assertThat(puller.poll()).isNull();
        assertThatThrownBy(() -> answer(puller.acknowledge(1))).hasMessageContaining("UNAVAILABLE");
        assertThat(code(puller)).isEqualTo("STORE_UNAVAILABLE");

        office.down = false;

        assertThat(take(puller, 3)).containsExactly("1:a", "2:b", "3:c");
    }

    private Puller pull() {
        Puller puller = office.couriers.pull(items, "items");
        puller.onChange(signals::release);
        return puller;
    }

    /** Polls again only after a signal, so a lost one fails the test. */
    private List<String> take(Puller puller, int count) throws InterruptedException {
        List<String> taken = new ArrayList<>();
        while (taken.size() < count) {
            StoredBatch batch = puller.poll();
            if (batch == null) {
                assertThat(signals.tryAcquire(Office.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                        .isTrue();
            } else {
                taken.add(Listener.name(batch));
            }
        }
        return taken;
    }
}
