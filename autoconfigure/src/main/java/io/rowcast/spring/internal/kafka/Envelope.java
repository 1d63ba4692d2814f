package io.rowcast.spring.internal.kafka;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.engine.StoredBatch;

/** Makes the keys and values of messages, for the rows of one layout. */
interface Envelope {

    /** The name of the one member in a RESET's key. A compacted topic needs a key, and no row has this one. */
    String RESET_KEY = "rowcast_reset";

    /** Whether the format has a message for this RESET. */
    boolean shows(StoredBatch batch, Change<Row> reset);

    byte[] key(Change<Row> change);

    byte[] value(StoredBatch batch, Change<Row> change);
}
