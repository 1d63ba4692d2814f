package io.rowcast.spring.internal.source.slot;

import io.rowcast.RowcastException;
import io.rowcast.engine.RowChange;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.Positions;
import io.rowcast.spring.internal.source.CaptureException;
import io.rowcast.spring.internal.source.TransactionFeed;
import java.sql.SQLException;

/** Hands on those of a run's transactions that the sink lacks and wants, once they are visible. One thread at a time. */
public final class Transactions {

    /** Of the logical messages with which Rowcast asks for a commit. */
    public static final String OWN_PREFIX = "rowcast";

    private final Visibility visibility;
    private final TransactionFeed.Entrance feed;
    private final SchemaCheck schema;
    private final long resumeAfter;

    private volatile boolean resumed;
    private boolean awaited;
    private boolean wanted;
    private boolean nudged;
    private long position;
    private long lastSchemaCheck = -1;

    /**
     * @param streamStart the slot's position, from which the server sends
     * @param resumeAfter the end of the last transaction that the sink has, which is not before that
     */
    Transactions(
            Visibility visibility,
            SchemaCheck schema,
            TransactionFeed.Entrance feed,
            long streamStart,
            long resumeAfter) {
        this.schema = schema;
        this.visibility = visibility;
        this.feed = feed;
        this.resumeAfter = resumeAfter;
        this.resumed = streamStart == resumeAfter;
    }

    /** Explains a message that makes no sense. */
    public static CaptureException undecodable(RowcastException refusal) {
        return new CaptureException("a change cannot be decoded: " + refusal.detail());
    }

    /** Whether the stream has been found to lead to the sink's position. Until then changes are dropped. On any thread. */
    public boolean hasResumed() {
        return resumed;
    }

    /**
     * Comes before a change, and before the database is asked what the transaction did to a table. No subscription can
     * start while a transaction is open, so the wait must not come later. The commit asks again.
     *
     * @return a number that stays the same while what was read after an earlier call is still recent enough
     */
    public long awaitVisible(long place, long transactionId) throws SQLException, InterruptedException {
        position = place;
        if (!awaited) {
            awaited = true;
            visibility.await(position, transactionId);
        }
        return visibility.checks();
    }

    /** Throws a {@link Discontinuity} if a transaction that has been awaited came after DDL that this start does not know. */
    public void checkSchema() throws SQLException {
        if (lastSchemaCheck != visibility.checks()) {
            schema.run();
            lastSchemaCheck = visibility.checks();
        }
    }

    /** Where the current change is in the log. */
    long position() {
        return position;
    }

    public void change(RowChange change) throws InterruptedException {
        if (resumed) {
            wanted = true;
            feed.change(change);
        }
    }

    /** The transaction has a logical message. */
    public void message(String prefix) {
        nudged |= prefix.equals(OWN_PREFIX);
    }

    /** A transaction on other tables is left out: it may be the store's, which would answer it with another. */
    public void commit(long end, long transactionId) throws SQLException, InterruptedException {
        boolean asked = nudged;
        boolean delivered = wanted || asked;
        wanted = false;
        nudged = false;
        awaited = false;
        if (!resumed) {
            passOver(end);
        } else if (delivered && visibility.await(end, transactionId)) {
            // Whoever has asked for this commit takes it to mean that nothing before it is outstanding.
            if (asked) {
                checkSchema();
            }
            feed.commit(end, transactionId);
        }
    }

    /** A copy of the server's files keeps its identity and its slot, and its log may have grown past the position. */
    private void passOver(long end) {
        if (Long.compareUnsigned(end, resumeAfter) > 0) {
            throw new Discontinuity(
                    Discontinuity.Kind.LOST,
                    "no transaction in the server's log ends at Rowcast's position " + Positions.text(resumeAfter)
                            + ", so the database has been restored to an earlier state");
        }
        resumed = end == resumeAfter;
    }

    /** Looks at the watched tables. */
    interface SchemaCheck {
        void run() throws SQLException;
    }
}
