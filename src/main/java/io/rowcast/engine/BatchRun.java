package io.rowcast.engine;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import java.util.Iterator;

/**
 * Consecutive batches of one subscription, which may be on disk. Any one thread may read them, and must close the run.
 * {@link #forEachRemaining} stops early if the subscription is ended or suspended.
 */
public interface BatchRun extends Iterator<ChangeBatch<Row>>, AutoCloseable {
    /** How many batches are left. */
    long remaining();

    @Override
    void close();
}
