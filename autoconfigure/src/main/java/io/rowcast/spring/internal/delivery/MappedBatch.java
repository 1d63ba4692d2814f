package io.rowcast.spring.internal.delivery;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import java.util.List;

/** A batch with other changes or another number than the engine gave it. */
record MappedBatch<T>(String subscription, long sequence, String position, List<Change<T>> changes, boolean complete)
        implements ChangeBatch<T> {

    static <T> ChangeBatch<T> of(ChangeBatch<?> source, long sequence, List<Change<T>> changes) {
        return new MappedBatch<>(source.subscription(), sequence, source.position(), changes, source.complete());
    }

    /** Holds no row value, because frameworks put an event's text in logs and errors. */
    @Override
    public String toString() {
        return "batch " + sequence + " of " + subscription;
    }
}
