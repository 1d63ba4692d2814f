package io.rowcast.spring.internal.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class ReleaseOrderTest {

    private final ReleaseOrder order = new ReleaseOrder();
    private final List<Integer> released = new ArrayList<>();

    @Test
    void releasedIsAlwaysTheEndOfTheFinishedPrefix() {
        SplittableRandom random = new SplittableRandom(2);
        TreeMap<Integer, ReleaseOrder.Ticket> unfinished = new TreeMap<>();
        int committed = 0;
        for (int step = 0; step < 5000; step++) {
            if (unfinished.isEmpty() || random.nextBoolean()) {
                unfinished.put(++committed, commit(committed));
            } else {
                int chosen = List.copyOf(unfinished.keySet()).get(random.nextInt(unfinished.size()));
                unfinished.remove(chosen).done();
            }
            int prefix = unfinished.isEmpty() ? committed : unfinished.firstKey() - 1;
            assertThat(released.isEmpty() ? 0 : released.get(released.size() - 1))
                    .isEqualTo(prefix);
        }
        assertThat(released).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void transactionsThatFinishBehindAStuckOneAreKeptAsOneRelease() {
        ReleaseOrder.Ticket stuck = commit(1);
        for (int number = 2; number <= 1000; number++) {
            commit(number).done();
        }
        stuck.done();

        assertThat(released).containsExactly(1000);
    }

    @Test
    void interruptedTransactionKeepsTheReleaseBeforeIt() {
        ReleaseOrder.Ticket first = commit(1);
        order.open().seal(null);
        first.done();

        assertThat(released).containsExactly(1);
    }

    @Test
    void nothingIsReleasedOnceClosed() {
        ReleaseOrder.Ticket late = commit(1);
        order.close();
        late.done();

        assertThat(released).isEmpty();
    }

    private ReleaseOrder.Ticket commit(int number) {
        ReleaseOrder.Ticket ticket = order.open();
        ticket.hold();
        ticket.seal(() -> released.add(number));
        return ticket;
    }
}
