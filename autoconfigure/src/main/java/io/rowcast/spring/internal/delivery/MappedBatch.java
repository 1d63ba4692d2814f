package io.rowcast.spring.internal.delivery;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import java.util.List;

/** A batch whose rows are of the listener's type. */
record MappedBatch(String subscription, long sequence, String position, List<Change<Object>> changes, boolean complete)
        implements ChangeBatch<Object> {}
