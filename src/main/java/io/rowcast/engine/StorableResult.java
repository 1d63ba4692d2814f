package io.rowcast.engine;

import io.rowcast.Tier;
import io.rowcast.internal.result.ChangedKeys;
import io.rowcast.internal.result.RowKey;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A result whose rows the engine keeps, as a checkpoint sees it. */
interface StorableResult {

    /** Says what kind of summary it has. The members of one state may have gone different ways. */
    Tier tier();

    /** Where it notes its changes from now on; null for nowhere. */
    void track(@Nullable ChangedKeys keys);

    void forEachKey(Consumer<RowKey> keys);

    /** Null if there is no such row. */
    byte @Nullable [] stored(RowKey key);

    /** All that it has beside its rows. */
    void writeSummary(DataOutput out) throws IOException;

    /** The same, for an engine that is also given all retained rows. */
    default void writeSummaryForHeir(DataOutput out) throws IOException {
        writeSummary(out);
    }

    /** Whether it has never had rows, and no read has begun. */
    boolean isBlank();

    /**
     * Fills a blank one.
     *
     * @throws RowcastException with {@code LIMIT_EXCEEDED} if there is no room, and it then stays blank
     */
    void restore(DataInput summary, Iterator<Map.Entry<RowKey, byte[]>> rows) throws IOException;

    /** A member goes on from the restored rows. */
    void resume(ReadingSubscriber member, Publisher publisher);
}
