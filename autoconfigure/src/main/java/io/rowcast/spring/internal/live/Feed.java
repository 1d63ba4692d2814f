package io.rowcast.spring.internal.live;

import io.rowcast.engine.Column;
import io.rowcast.internal.bridge.Backlog;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.mapping.RowMapper;
import io.rowcast.spring.internal.read.Rules;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A subscription whose batches and failures wait until they are pulled, on disk if need be. Past its quota it is
 * suspended, and once it has been drained it goes on with a RESET. Thread-safe.
 */
public interface Feed extends Subscription {
    List<Column> columns();

    /** Makes the query's row type. It is {@link RowMapper#UNMAPPED} for SQL without a mapping. */
    RowMapper mapper();

    /** Whether its first batch begins a snapshot. */
    boolean hasSnapshot();

    Options options();

    /** Whether the rules under which it was opened give its caller what these do. */
    boolean wasOpenedUnder(Rules rules);

    /** Removes the oldest entry. Null if there is none. It may read the disk, but waits for nothing else. */
    Backlog.@Nullable Entry poll();

    /** Whether nothing waits, not even while it is held. */
    boolean isDrained();

    /** Whether so much waits that it has been suspended. */
    boolean isSuspended();

    /** Whether it is closed, or Rowcast has stopped, so that nothing more will come. */
    boolean hasEnded();

    /**
     * Sets what is run when an entry has been added, or the feed has been suspended or has ended. It is run in the engine's
     * turn, so it must only schedule work.
     */
    void onChange(Runnable signal);
}
