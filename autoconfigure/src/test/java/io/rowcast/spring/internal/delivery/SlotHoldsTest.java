package io.rowcast.spring.internal.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class SlotHoldsTest {

    private final ReleaseOrder releases = new ReleaseOrder();
    private final SlotHolds holds = new SlotHolds();
    private final AtomicLong released = new AtomicLong();

    @Test
    void longBacklogTakesFewHoldsAndIsReleasedCloseBehindTheListener() {
        int transactions = 1_000_000;
        for (long number = 1; number <= transactions; number++) {
            commit(number).seal(release(number));
        }
        assertThat(holds.size()).isLessThan(3000);

        for (long finished = 0; finished < transactions; finished += 997) {
            holds.finish(finished);
            assertThat(released.get()).isBetween(finished - finished / 200, finished);
        }
        holds.finish(transactions);
        assertThat(released).hasValue(transactions);
    }

    @Test
    void entryThatAReadBringsHoldsItsOlderTransaction() {
        ReleaseOrder.Ticket waitingForRead = releases.open();
        for (long number = 1; number <= 1000; number++) {
            commit(number).seal(release(number));
        }
        holds.hold(waitingForRead, 1001);
        waitingForRead.seal(() -> {});

        holds.finish(1000);
        assertThat(released).hasValue(0);
        holds.finish(1001);
        assertThat(released).hasValue(1000);
    }

    private ReleaseOrder.Ticket commit(long number) {
        ReleaseOrder.Ticket ticket = releases.open();
        holds.hold(ticket, number);
        return ticket;
    }

    private Runnable release(long number) {
        return () -> released.set(number);
    }
}
