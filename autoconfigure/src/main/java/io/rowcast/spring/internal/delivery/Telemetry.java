package io.rowcast.spring.internal.delivery;

import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.rowcast.ChangeBatch;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Counts what passes, and observes each delivery. It lives as long as the application context. Thread-safe. */
public final class Telemetry {

    private static final String DELIVERY = "rowcast.delivery";

    private final ObservationRegistry observations;
    private final LongAdder transactions = new LongAdder();
    private final LongAdder rowChanges = new LongAdder();
    private final LongAdder delivered;

    public Telemetry(ObservationRegistry observations) {
        this(observations, new LongAdder());
    }

    private Telemetry(ObservationRegistry observations, LongAdder delivered) {
        this.observations = observations;
        this.delivered = delivered;
    }

    /** For a further engine on the same transactions, which are not to be counted again. */
    public Telemetry forDeliveriesOnly() {
        return new Telemetry(observations, delivered);
    }

    public long transactions() {
        return transactions.sum();
    }

    public long rowChanges() {
        return rowChanges.sum();
    }

    public long delivered() {
        return delivered.sum();
    }

    /** Observes a batch from its sending, from an index on, until the broker has answered. */
    public CompletableFuture<?> send(ChangeBatch<?> batch, int from, Supplier<CompletableFuture<?>> sending) {
        int changes = batch.changes().size() - from;
        Observation observation = begin("topic", batch, changes);
        CompletableFuture<?> sent;
        Observation.Scope scope = observation.openScope();
        try (scope) {
            sent = sending.get();
        } catch (RuntimeException e) {
            sent = CompletableFuture.failedFuture(e);
        }
        return sent.whenComplete((result, thrown) -> end(observation, changes, thrown));
    }

    void captured(long changes) {
        if (changes > 0) {
            transactions.increment();
            rowChanges.add(changes);
        }
    }

    /** Observes one call of a listener, with the transaction that surrounds it. */
    void call(ChangeBatch<?> batch, int changes, BatchDelivery.Call call) throws Throwable {
        Observation observation = begin("listener", batch, changes);
        Throwable failure = null;
        Observation.Scope scope = observation.openScope();
        try (scope) {
            call.make();
        } catch (Throwable thrown) {
            failure = thrown;
            throw thrown;
        } finally {
            end(observation, changes, failure);
        }
    }

    private Observation begin(String destination, ChangeBatch<?> batch, int changes) {
        if (observations.isNoop()) {
            return Observation.NOOP;
        }
        Observation observation = Observation.createNotStarted(DELIVERY, observations);
        return observation.isNoop()
                ? Observation.NOOP
                : observation
                        .contextualName("rowcast deliver")
                        .lowCardinalityKeyValue("destination", destination)
                        .highCardinalityKeyValue("rowcast.subscription", batch.subscription())
                        .highCardinalityKeyValue("rowcast.sequence", Long.toString(batch.sequence()))
                        .highCardinalityKeyValue("rowcast.position", batch.position())
                        .highCardinalityKeyValue("rowcast.changes", Integer.toString(changes))
                        .start();
    }

    private void end(Observation observation, int changes, @Nullable Throwable thrown) {
        if (thrown == null) {
            delivered.add(changes);
        }
        if (!observation.isNoop()) {
            // A tracer exports the message, which may quote a row.
            Throwable error = FailureReporter.loggable(thrown);
            if (error != null) {
                observation.error(error);
            }
            observation
                    .lowCardinalityKeyValue("outcome", error == null ? "success" : "failure")
                    .stop();
        }
    }
}
