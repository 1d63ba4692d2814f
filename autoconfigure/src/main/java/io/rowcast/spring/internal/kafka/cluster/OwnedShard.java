package io.rowcast.spring.internal.kafka.cluster;

import io.rowcast.spring.internal.capture.PreparedCapture;
import io.rowcast.spring.internal.delivery.DeliverySettings;
import io.rowcast.spring.internal.delivery.FailureReporter;
import io.rowcast.spring.internal.live.ShardHost;
import io.rowcast.spring.internal.live.ShardRun;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.Origin;
import io.rowcast.spring.internal.source.Role;
import io.rowcast.spring.internal.store.Head;
import io.rowcast.spring.internal.store.Store;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** A shard that the group has given to this instance, from then until it is taken away. For the group's thread. */
final class OwnedShard {
    private static final Log LOG = LogFactory.getLog(OwnedShard.class);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(200);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    final int number;

    private final ShardHost host;
    private final Following following;
    private final TopicReader reader;
    private final Role role;

    private volatile @Nullable Running running;
    private volatile boolean failing;
    private @Nullable String loss;
    private int failures;
    private Deadline notBefore = Deadline.after(Duration.ZERO);
    private Deadline steady = Deadline.after(LONGEST_PAUSE);

    OwnedShard(int number, ShardHost host, Following following, TopicReader reader, Role role) {
        this.number = number;
        this.host = host;
        this.following = following;
        this.reader = reader;
        this.role = role;
    }

    /** On any thread. */
    boolean isRunning() {
        return running != null;
    }

    /** Whether it could not be loaded, or has had to stop for a fault. On any thread. */
    boolean isFailing() {
        return failing;
    }

    boolean isDue() {
        return running == null && notBefore.hasPassed();
    }

    /** Claims and loads it. After a failure it is due again later. */
    void start() {
        Store shard = host.store().shard(number);
        try {
            // First, since a former owner may still be moving it.
            Head head = shard.claim();
            String position = head.position();
            Inflow inflow = following.inflow(
                    position == null
                            ? null
                            : Place.of(position, Objects.requireNonNull(head.sourceIdentity()), following.storeId()),
                    loss);
            if (inflow == null) {
                shard.close();
                notBefore = Deadline.after(FIRST_PAUSE);
                following.tryNudge();
                return;
            }
            running = run(shard, inflow);
            loss = null;
            failing = false;
            steady = Deadline.after(LONGEST_PAUSE);
            // If the topic has lost what it needs, the next transaction shows that.
            following.tryNudge();
        } catch (RuntimeException | Error e) {
            shard.close();
            if (!following.over().isDone()) {
                LOG.error("Shard " + number + " could not be loaded, which is tried again: " + e);
            }
            LOG.debug("The shard's failure", e);
            failing = true;
            backOff();
        }
    }

    /** Stops it if it has ended by itself, so that it starts again from the store. */
    void review(Duration timeout) {
        Running run = running;
        RuntimeException cause = run == null ? null : run.end.getNow(null);
        if (cause != null) {
            LOG.warn("Shard " + number + " stops and starts again: " + cause.getMessage());
            if (cause instanceof Discontinuity found) {
                loss = found.kind() == Discontinuity.Kind.LOST ? found.reason() : null;
            } else {
                failing = true;
            }
            stop(Deadline.after(timeout));
            failures = steady.hasPassed() ? 0 : failures;
            backOff();
        }
    }

    /** Stores what it has, unless it has another owner by now. */
    void stop(Deadline deadline) {
        Running run = running;
        running = null;
        if (run != null) {
            run.inflow.close();
            try {
                run.engine.stop(deadline);
            } catch (RuntimeException e) {
                // The others must still be given up, and its next owner goes on from what is stored.
                LOG.error("Shard " + number + " did not stop in order", FailureReporter.loggable(e));
            }
        }
    }

    private Running run(Store shard, Inflow inflow) {
        if (inflow.gap() != null) {
            LOG.error("Shard " + number + ": " + Origin.describeGap(inflow.gap()));
        }
        CompletableFuture<RuntimeException> end = new CompletableFuture<>();
        ShardRun engine = host.start(
                shard,
                new PreparedCapture(
                        inflow, role, reason -> end.complete(new Discontinuity(Discontinuity.Kind.KEPT, reason))));
        inflow.open(reader, engine.sink(), end::complete);
        return new Running(engine, inflow, end);
    }

    private void backOff() {
        notBefore = Deadline.after(DeliverySettings.doubled(FIRST_PAUSE, failures++, LONGEST_PAUSE));
    }

    private record Running(ShardRun engine, Inflow inflow, CompletableFuture<RuntimeException> end) {}
}
