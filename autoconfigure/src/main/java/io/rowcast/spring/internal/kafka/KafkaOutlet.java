package io.rowcast.spring.internal.kafka;

import io.rowcast.Change;
import io.rowcast.engine.StoredBatch;
import io.rowcast.spring.internal.ledger.Outlet;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Sends one subscription's changes to its topic, one {@link Shipment} at a time on one of the topic's threads. After a failure
 * nothing goes out until the ledger has gone back, and then what the broker has is skipped.
 *
 * <p>With a transactional id, a new producer ends every earlier one of the subscription, on whatever instance. The claim is checked
 * after that, so whoever takes it later ends this one in turn before it sends.
 */
final class KafkaOutlet implements Outlet {

    /** So that a transaction of Kafka's stays far from its timeout. */
    private static final int MOST_BYTES = 4 << 20;

    private static final int MOST_CHANGES = 10_000;

    private final Topic topic;
    private final Messages messages;
    private final @Nullable String transactionalId;
    private final Runnable onClose;

    // Guarded by this.
    private final Deque<Sending> waiting = new ArrayDeque<>();
    private @Nullable Throwable failure;
    private @Nullable Link inUse;
    private boolean scheduled;
    private boolean closed;

    // For the turn.
    private @Nullable Sending interrupted;
    private int mostChanges = MOST_CHANGES;

    /** Whether the change after the next shipment has been refused, and so goes alone. */
    private boolean suspectFollows;

    KafkaOutlet(Topic topic, Messages messages, @Nullable String transactionalId, Runnable onClose) {
        this.topic = topic;
        this.messages = messages;
        this.transactionalId = transactionalId;
        this.onClose = onClose;
    }

    @Override
    public synchronized CompletableFuture<?> send(StoredBatch batch, int fromIndex, Runnable requireClaim) {
        if (failure != null) {
            return CompletableFuture.failedFuture(failure);
        }
        Sending sending = new Sending(batch, fromIndex, requireClaim);
        waiting.add(sending);
        schedule();
        return sending.done;
    }

    @Override
    public synchronized void rewind() {
        waiting.clear();
        failure = null;
    }

    @Override
    public void close() {
        Link busy;
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            busy = inUse;
        }
        if (busy != null) {
            busy.close();
        }
        topic.retire(transactionalId);
        onClose.run();
    }

    private synchronized void schedule() {
        if (!scheduled && !closed && !waiting.isEmpty()) {
            scheduled = true;
            topic.execute(this::takeTurn);
        }
    }

    private void takeTurn() {
        List<Sending> due;
        synchronized (this) {
            due = closed ? List.of() : List.copyOf(waiting);
        }
        try {
            if (!due.isEmpty()) {
                ship(due);
            }
        } catch (RuntimeException | Error e) {
            failAll(due.get(0), e);
        } finally {
            synchronized (this) {
                scheduled = false;
                schedule();
            }
        }
    }

    /** What it neither completes nor fails is left for the next turn. */
    private void ship(List<Sending> due) {
        Sending first = due.get(0);
        first.goOnFrom(interrupted);
        interrupted = first;
        Link idle = topic.borrow(transactionalId);
        Shipment shipment = new Shipment(topic.name(), first.nextId());
        try {
            withLink(idle, first, shipment, link -> {
                int[] reached = load(due, shipment, link);
                shipment.finish(link);
                advance(due, reached);
            });
        } catch (Shipment.Failure e) {
            if (e.isOfAMessage() && shipment.changes() > 1) {
                // What came before it must still get through, and the refusal is to name the right change.
                mostChanges = Math.max(1, e.changesBefore());
                suspectFollows = true;
            } else if (idle == null || !e.isOfAnOldProducer()) {
                mostChanges = e.isOfAMessage() ? 1 : mostChanges;
                if (transactionalId != null && shipment.changes() > 0 && !e.isTimeout()) {
                    abort(first, shipment);
                }
                throw e.refusal();
            }
        }
    }

    /** Gives the task this producer, or else a new one. */
    private void withLink(@Nullable Link idle, Sending first, Shipment shipment, Consumer<Link> task) {
        if (idle == null) {
            // Or it would end the producer of its heir.
            first.requireClaim.run();
        }
        Link link = idle != null ? idle : shipment.attempt(() -> topic.open(transactionalId));
        boolean sound = false;
        try {
            if (use(link)) {
                if (idle == null && transactionalId != null) {
                    shipment.fence(link);
                    first.requireClaim.run();
                }
                task.accept(link);
                sound = true;
            }
        } finally {
            use(null);
            topic.giveBack(link, sound);
            if (isClosed()) {
                topic.retire(transactionalId);
            }
        }
    }

    /** By starting the next producer now. Else the topic's read_committed consumers would wait for the next attempt. */
    private void abort(Sending first, Shipment failed) {
        try {
            withLink(null, first, failed, link -> {});
        } catch (RuntimeException e) {
            LogFactory.getLog(KafkaOutlet.class).debug("The next attempt, or the broker, ends the transaction", e);
        }
    }

    /** Returns how far it has come in each batch. */
    private int[] load(List<Sending> due, Shipment shipment, Link link) {
        int[] reached = due.stream().mapToInt(sending -> sending.reached).toArray();
        for (int i = 0; i < reached.length; i++) {
            Sending sending = due.get(i);
            Messages.Outgoing outgoing;
            try {
                outgoing = shipment.attempt(() -> sending.outgoing(messages));
            } catch (Shipment.Failure e) {
                if (i == 0) {
                    throw e;
                }
                // It fails again when it is the first.
                return reached;
            }
            while (reached[i] < outgoing.changes().size()) {
                int index = reached[i];
                Change<?> change = outgoing.changes().get(index);
                // All partitions must have a RESET before any gets what follows it.
                boolean alone = change.kind() == Change.Kind.RESET;
                if (alone && shipment.changes() > 0) {
                    return reached;
                }
                shipment.add(link, change.id(), () -> messages.of(outgoing, index, topic::countPartitions));
                reached[i]++;
                if (alone
                        || shipment.hasFailed()
                        || shipment.changes() >= mostChanges
                        || shipment.bytes() >= MOST_BYTES) {
                    return reached;
                }
            }
        }
        return reached;
    }

    private void advance(List<Sending> due, int[] reached) {
        mostChanges = suspectFollows ? 1 : Math.min(MOST_CHANGES, 2 * mostChanges);
        suspectFollows = false;
        interrupted = null;
        for (int i = 0; i < reached.length; i++) {
            Sending sending = due.get(i);
            sending.reached = reached[i];
            if (!sending.isComplete()) {
                return;
            }
            synchronized (this) {
                if (!sending.equals(waiting.peek())) {
                    return;
                }
                waiting.remove();
            }
            sending.done.complete(null);
        }
    }

    /** False if it has been closed. */
    private synchronized boolean use(@Nullable Link link) {
        inUse = link;
        return !closed;
    }

    private synchronized boolean isClosed() {
        return closed;
    }

    private void failAll(Sending first, Throwable cause) {
        List<Sending> failed;
        synchronized (this) {
            if (closed || !first.equals(waiting.peek())) {
                return;
            }
            failure = cause;
            failed = List.copyOf(waiting);
            waiting.clear();
        }
        failed.forEach(sending -> sending.done.completeExceptionally(cause));
    }

    /** A batch on its way. Only the turn changes it. */
    private static final class Sending {

        final StoredBatch batch;
        final int from;
        final Runnable requireClaim;
        final CompletableFuture<@Nullable Void> done = new CompletableFuture<>();

        /** How many of its outgoing changes the broker has. */
        int reached;

        private Messages.@Nullable Outgoing outgoing;

        Sending(StoredBatch batch, int from, Runnable requireClaim) {
            this.batch = batch;
            this.from = from;
            this.requireClaim = requireClaim;
        }

        Messages.Outgoing outgoing(Messages messages) {
            if (outgoing == null) {
                outgoing = messages.outgoing(batch, from);
            }
            return outgoing;
        }

        boolean isComplete() {
            return outgoing != null && reached == outgoing.changes().size();
        }

        /** The sequence is not enough: changes that were parked come singly, under that of their batch. */
        void goOnFrom(@Nullable Sending earlier) {
            if (earlier != null
                    && earlier.idAt(earlier.from).equals(idAt(from))
                    && earlier.batch.changes().size() == batch.changes().size()) {
                reached = Math.max(reached, earlier.reached);
            }
        }

        String nextId() {
            return idAt(Math.min(from + reached, batch.changes().size() - 1));
        }

        private String idAt(int index) {
            List<? extends Change<?>> changes = batch.changes();
            return index >= 0 && index < changes.size() ? changes.get(index).id() : "of batch " + batch.sequence();
        }
    }
}
