package io.rowcast.spring.internal.ledger;

import static io.rowcast.spring.internal.ledger.Office.code;
import static io.rowcast.spring.internal.ledger.Office.eventually;
import static io.rowcast.spring.internal.ledger.Office.insert;
import static io.rowcast.spring.internal.ledger.Office.rename;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.rowcast.engine.StoredBatch;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.store.Claimant;
import io.rowcast.spring.internal.store.Ledger;
import io.rowcast.spring.internal.store.Ledger.Cursor;
import io.rowcast.spring.internal.store.database.StoreException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OutletTest extends OfficeTests {

    private final Broker broker = new Broker();

    @Test
    void cursorPassesOnlyWhatIsAcknowledgedInOrderAndAFailureSendsTheRestAgain() throws Exception {
        Courier courier = office.couriers.claim(items, "items", broker);
        List.of("a", "b", "c").forEach(name -> office.commit(items, insert(1, name)));
        eventually(() -> assertThat(broker.sent).containsExactly("a", "b", "c"));

        broker.outcomes.get(2).complete(true);
        broker.outcomes.get(0).complete(true);
        eventually(() -> assertThat(office.store.ledger().cursor(items)).isEqualTo(new Cursor(2, 0)));
        broker.outcomes.get(1).completeExceptionally(new IOException("secret"));

        eventually(() -> assertThat(broker.sent).containsExactly("a", "b", "c", "b", "c"));
        assertThat(courier.failure().message()).contains("java.io.IOException").doesNotContain("secret");
        assertThat(office.store.ledger().cursor(items)).isEqualTo(new Cursor(2, 0));
        broker.outcomes.forEach(outcome -> outcome.complete(true));
        office.sync(items, courier);
        assertThat(courier.failure()).isNull();
        office.restart();
        assertThat(broker.closed).isOne();
        assertThat(office.counted(items)).hasValue(0);
    }

    @Test
    void keepsTryingLongAfterAListenerWouldHaveParked() throws Exception {
        broker.refusing = true;
        Courier courier = office.couriers.claim(items, "items", broker);
        office.commit(items, insert(1, "a"));
        office.commit(items, insert(2, "b"));
        eventually(() -> assertThat(office.failures).hasSizeGreaterThan(3 * Office.ATTEMPTS));
        assertThat(code(courier)).isEqualTo("OUTLET_FAILED");

        broker.acknowledging = true;
        broker.refusing = false;

        office.sync(items, courier);
        assertThat(broker.sent).containsExactly("a", "b");
    }

    @Test
    void batchIsNoLongerDueOnceAnotherHasTheClaimOrHasPassedIt() throws Exception {
        Courier courier = office.couriers.claim(items, "items", broker);
        List.of("a", "b").forEach(name -> office.commit(items, insert(1, name)));
        eventually(() -> assertThat(broker.sent).containsExactly("a", "b"));
        broker.checks.get(0).run();

        Ledger heir = office.store.ledger().as(new Claimant() {
            @Override
            public long id() {
                return 7;
            }
        });
        heir.take(List.of(items));
        Throwable lost = catchThrowable(broker.checks.get(1)::run);
        assertThat(lost).isInstanceOf(StoreException.class);
        heir.advance(items, Cursor.START, new Cursor(2, 0));
        heir.release(items);
        assertThat(catchThrowable(broker.checks.get(0)::run)).isInstanceOf(StoreException.class);

        broker.acknowledging = true;
        broker.outcomes.get(0).completeExceptionally(lost);
        office.sync(items, courier);
        assertThat(broker.sent).containsExactly("a", "b", "b");
        assertThat(office.failures).noneMatch(failure -> failure.code().equals("OUTLET_FAILED"));
    }

    @Test
    void windowIsBounded() throws Exception {
        office.commit(
                items,
                Office.ALL,
                IntStream.range(0, OutletClaim.WINDOW + 10)
                        .mapToObj(i -> List.of(insert(i, "n")))
                        .toList());
        Courier courier = office.couriers.claim(items, "items", broker);
        eventually(() -> assertThat(broker.outcomes).hasSize(OutletClaim.WINDOW));

        broker.outcomes.get(0).complete(true);

        eventually(() -> assertThat(office.store.ledger().cursor(items)).isEqualTo(new Cursor(2, 0)));
        eventually(() -> assertThat(broker.outcomes).hasSize(OutletClaim.WINDOW + 1));
        assertThat(courier.awaitDelivered(2, Deadline.after(Duration.ZERO))).isFalse();
    }

    @Test
    void takesOverFromAListenerWithItsParkedChangesFirst() throws Exception {
        Listener listener = new Listener("a1");
        office.commit(items, insert(1, "a1"), insert(2, "b1"));
        office.sync(items, office.claim(items, listener.ofChanges()));
        office.restart();
        office.commit(items, insert(3, "c1"), rename(1, "a1", "a2"));
        office.store.ledger().advance(items, new Cursor(2, 0), new Cursor(2, 1));
        broker.acknowledging = true;

        office.sync(items, office.couriers.claim(items, "items", broker));

        assertThat(broker.sent).containsExactly("a1", "a2");
        eventually(() -> assertThat(office.counted(items)).hasValue(0));
    }

    private static final class Broker implements Outlet {

        final List<String> sent = new CopyOnWriteArrayList<>();
        final List<CompletableFuture<Boolean>> outcomes = new CopyOnWriteArrayList<>();
        final List<Runnable> checks = new CopyOnWriteArrayList<>();
        volatile boolean refusing;
        volatile boolean acknowledging;
        int closed;

        @Override
        public CompletableFuture<?> send(StoredBatch batch, int fromIndex, Runnable requireClaim) {
            if (refusing) {
                throw new IllegalStateException();
            }
            CompletableFuture<Boolean> outcome =
                    acknowledging ? CompletableFuture.completedFuture(true) : new CompletableFuture<>();
            checks.add(requireClaim);
            outcomes.add(outcome);
            batch.changes().stream().skip(fromIndex).map(Listener::name).forEach(sent::add);
            return outcome;
        }

        @Override
        public void close() {
            closed++;
        }
    }
}
