package io.rowcast.spring.internal.operations;

import io.rowcast.spring.internal.capture.CaptureLifecycle;
import io.rowcast.spring.internal.live.Inventory;
import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.source.CaptureState;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** What only the database can tell. It is asked while somebody looks, who never waits long for it. Thread-safe. */
public final class Probes implements AutoCloseable {

    private static final Duration WAIT = Duration.ofMillis(300);

    /** Once the database has been silent for this long, its last answer no longer counts. */
    private static final Duration STALE = Duration.ofSeconds(2);

    private final CaptureLifecycle capture;
    private final Inventory inventory;
    private final boolean enabled;
    private final Sampler<Duration> lag;
    private final Sampler<Optional<Slot>> slot;
    private volatile boolean slotless;

    /**
     * @param application gives null if the source reads no slot of its own
     * @param interval the least time between two measurements; zero for none
     */
    public Probes(
            CaptureLifecycle capture,
            Inventory inventory,
            Supplier<@Nullable DataSource> application,
            Duration interval,
            Threads threads) {
        this.capture = capture;
        this.inventory = inventory;
        this.enabled = !interval.isZero();
        this.lag = new Sampler<>("lag", interval, threads, () -> {
            long start = System.nanoTime();
            inventory.awaitCapture();
            return Duration.ofNanos(System.nanoTime() - start);
        });
        this.slot = new Sampler<>("slot", interval, threads, () -> {
            DataSource database = slotless ? null : application.get();
            Optional<Slot> found = database == null ? Optional.empty() : Slot.read(database, capture::sourceName);
            slotless = found.isEmpty();
            return found;
        });
    }

    /** Begins the measurements that are due, and gives them a moment. */
    Reading read() {
        CaptureState state = capture.state();
        if (!enabled || state == CaptureState.STOPPED || state == CaptureState.NOTHING_TO_WATCH) {
            return Reading.NONE;
        }
        Deadline deadline = Deadline.after(WAIT);
        boolean hasLag = inventory.hasLag();
        List<Future<?>> begun = hasLag ? List.of(lag.refresh(), slot.refresh()) : List.of(slot.refresh());
        begun.forEach(measurement -> Waits.isDoneBy(deadline, measurement));
        return new Reading(hasLag ? lag() : null, slot());
    }

    @Override
    public void close() {
        lag.close();
        slot.close();
    }

    /** While a marker is on its way or cannot be sent, capture is at least that far behind. */
    private @Nullable Duration lag() {
        Duration waiting = lag.unanswered();
        Duration last = lag.last();
        return last == null || (waiting != null && waiting.compareTo(last) > 0) ? waiting : last;
    }

    private @Nullable Slot slot() {
        Duration waiting = slot.unanswered();
        Optional<Slot> last = slot.last();
        if (slotless) {
            return null;
        }
        return last == null || (waiting != null && waiting.compareTo(STALE) > 0) ? Slot.UNKNOWN : last.orElse(null);
    }

    /** Each is null where it is not measured. */
    record Reading(@Nullable Duration lag, @Nullable Slot slot) {
        static final Reading NONE = new Reading(null, null);
    }
}
