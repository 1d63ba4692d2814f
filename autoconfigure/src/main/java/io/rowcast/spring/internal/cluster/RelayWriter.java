package io.rowcast.spring.internal.cluster;

import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.source.CaptureState;
import io.rowcast.spring.internal.source.pieces.Outline;
import io.rowcast.spring.internal.store.RelayTables;
import io.rowcast.spring.internal.store.database.StoreException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** The holder's thread: answers followers, writes the outbox to the relay and keeps that short. Alone, it touches no store. */
final class RelayWriter {

    private static final Log LOG = LogFactory.getLog(RelayWriter.class);

    private static final Duration LOOK_AT_FOLLOWERS = Duration.ofMillis(100);
    private static final Duration PRUNE_INTERVAL = Duration.ofSeconds(1);
    private static final Duration AFTER_ERROR = Duration.ofMillis(200);
    private static final long UNKNOWN = -1;

    private final Membership membership;
    private final long term;
    private final RelayTables tables;
    private final Followers followers;
    private final Outline outline;
    private final Tee tee;
    private final Outbox outbox;
    private final Thread thread = new Thread(this::run, "rowcast-relay");

    /** Why the holder has to start again. */
    private final CompletableFuture<Discontinuity> restart = new CompletableFuture<>();

    private volatile Supplier<CaptureState> capture = () -> CaptureState.STOPPED;
    private volatile boolean failing;
    private volatile boolean closed;

    // Only the thread uses these, once it has started.
    private final Set<Outline> tried;
    private Tee.Service served = Tee.Service.NONE;
    private Outbox.@Nullable Batch unwritten;
    private long end = UNKNOWN;
    private long prunedTo;
    private Deadline nextPrune = Deadline.after(Duration.ZERO);

    RelayWriter(
            Membership membership,
            long term,
            RelayTables tables,
            Followers followers,
            Outline outline,
            Tee tee,
            Outbox outbox) {
        this.membership = membership;
        this.term = term;
        this.tables = tables;
        this.followers = followers;
        this.outline = outline;
        this.tee = tee;
        this.outbox = outbox;
        this.tried = new HashSet<>(membership.tried());
    }

    /** The first opening is written before it returns, since no later start might know of a gap that this one has found. */
    void start() throws InterruptedException {
        answer();
        write(Deadline.after(Duration.ZERO));
        if (followers.isEmpty()) {
            tables.rest();
        }
        thread.setDaemon(true);
        thread.start();
    }

    CompletableFuture<Discontinuity> restart() {
        return restart;
    }

    /** A holder whose capture has failed lets another try. */
    void watch(Supplier<CaptureState> state) {
        capture = state;
    }

    /** Whether followers, and soon capture, wait for the store. */
    boolean isFailing() {
        return failing;
    }

    void close() {
        closed = true;
        outbox.abandon();
    }

    private void run() {
        try {
            while (!closed && membership.lease().term() == term) {
                round();
                if (capture.get() == CaptureState.FAILED && membership.lease().hasCompany() && membership.resign()) {
                    handOver("it has failed on this instance, which gives the lease to another");
                }
            }
            if (!closed) {
                handOver("another instance holds the lease");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException e) {
            restart.complete(new Discontinuity(Discontinuity.Kind.KEPT, String.valueOf(e.getMessage())));
        } finally {
            outbox.abandon();
        }
    }

    private void round() throws InterruptedException {
        try {
            Deadline next = Deadline.after(LOOK_AT_FOLLOWERS);
            while (!next.hasPassed() && !closed) {
                write(next);
            }
            if (closed) {
                return;
            }
            if (membership.lease().hasCompany() || !followers.isEmpty()) {
                followers.refresh(failing);
                answer();
            }
            prune();
            failing = false;
        } catch (StoreException | SetupException e) {
            if (!failing && !closed) {
                LOG.warn("The relay to other instances waits for the store: " + e.getMessage());
            }
            failing = true;
            Thread.sleep(AFTER_ERROR.toMillis());
        }
    }

    private void answer() {
        Set<Outline> unmet =
                followers.needs().stream().filter(one -> !meets(one)).collect(Collectors.toCollection(HashSet::new));
        tried.retainAll(unmet);
        membership.tried(unmet);
        unmet.removeAll(tried);
        if (!unmet.isEmpty()) {
            handOver("another instance needs tables or columns that are not captured yet");
        }
        Tee.Service service = followers.service(unmet);
        if (!service.equals(served)) {
            served = service;
            tee.serve(service);
        }
    }

    private boolean meets(Outline needs) {
        return needs.watched().stream()
                .allMatch(needed -> outline.watched().stream()
                        .anyMatch(own -> own.schema().equals(needed.schema())
                                && own.name().equals(needed.name())
                                && own.shape() == needed.shape()
                                && (needed.partialOldRows() || !own.partialOldRows())));
    }

    private void write(Deadline deadline) throws InterruptedException {
        // After a failure the row must be the same, since it may have been written.
        Outbox.Batch batch = unwritten == null ? outbox.next(deadline) : unwritten;
        if (batch == null) {
            return;
        }
        unwritten = batch;
        end = end == UNKNOWN ? tables.end() : end;
        if (!tables.append(end, batch.isOpening(), batch.payload())) {
            throw new IllegalStateException(
                    "another instance has written to the relay, or the store has been put back");
        }
        unwritten = null;
        end += batch.payload().length;
        outbox.written(batch);
        if (end - prunedTo > membership.settings().relayBytes()) {
            prune();
        }
    }

    /** Past its size it is cut to nine tenths, so that a follower who lags does not cost a deletion for each row. */
    private void prune() {
        long most = membership.settings().relayBytes();
        boolean full = end - prunedTo > most;
        long through = Math.min(Math.max(followers.readTo(), full ? end - most / 10 * 9 : 0), end - 1);
        if (through > prunedTo && (full || nextPrune.hasPassed())) {
            tables.prune(through);
            prunedTo = through;
            nextPrune = Deadline.after(PRUNE_INTERVAL);
        }
    }

    private void handOver(String reason) {
        restart.complete(new Discontinuity(Discontinuity.Kind.HANDED_OVER, reason));
    }
}
