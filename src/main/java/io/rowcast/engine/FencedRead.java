package io.rowcast.engine;

import io.rowcast.Caller;
import io.rowcast.RowcastException;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.read.ReadStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The course that every read takes: begun under a fence, then installed, failed or given up, and closed. */
abstract class FencedRead implements Read {
    final Demand demand;
    final Reads reads;

    /** See {@link Demand#ticket}. */
    long ticket;

    private final RecentCommits.Span dispatchedBefore;
    private @Nullable Viewer reader;
    private boolean findsNothing;
    private @Nullable ReadStatement statement;
    private @Nullable Fence fence;
    private @Nullable String firstWithoutId;
    private volatile boolean wanted = true;
    private boolean over;
    private boolean closed;

    FencedRead(Demand demand) {
        this.demand = demand;
        this.reads = demand.reads;
        this.dispatchedBefore = reads.recent().unshown();
    }

    /**
     * Call in the constructor, if it may be a caller's.
     *
     * @param isEmpty whether the filter admits no row. A policy may raise an error then, for a setting that is unset
     */
    final void readAs(@Nullable Viewer viewer, BooleanSupplier isEmpty) {
        reader = viewer;
        findsNothing = viewer != null && isEmpty.getAsBoolean();
    }

    final void readAsOwnerOf(SharedResult result) {
        readAs(result.viewer(), () -> result.passesNothing(result.table.definition()));
    }

    @Override
    public final @Nullable Caller caller() {
        return reader == null ? null : reader.caller();
    }

    /** The custom settings that policies may read. */
    final Set<String> settingsOfRules() {
        return reader == null ? Set.of() : reader.rules().settings();
    }

    /** May be called on the reading thread. */
    abstract ReadStatement writeStatement();

    /** The table whose rows can answer it; null if only the database can. */
    @Nullable
    Table table() {
        return null;
    }

    /** The one table that it reads; null if it may read others. */
    final @Nullable Table soleTable() {
        return reader == null ? table() : null;
    }

    /** In place of {@link #add}: takes a complete row of {@link #table}, which its query may leave out. */
    void addTableRow(@Nullable Object[] row) {
        throw new UnsupportedOperationException("Only the database can answer this read");
    }

    /** In place of {@link #begin}, for rows that have all the dispatched transactions and no other. */
    final void beginAtLastCommit(Fence atLastCommit) {
        fence = atLastCommit;
    }

    /** Whether some of the changes that came meanwhile were lost for lack of room. */
    boolean hasOverflowed() {
        return false;
    }

    /** Call for each transaction that is held until it is installed. */
    final void noteHeld(Publisher publisher) {
        if (firstWithoutId == null && publisher.transactionId() == Fence.NO_ID) {
            firstWithoutId = publisher.position();
        }
    }

    /** Lets it find out from the database how to read, on the reading thread, before anything else is asked of it. */
    void prepare(JdbcReader reader) throws SQLException {}

    /** Takes the room that its answer needs, just before it is published, or says why it cannot. */
    @Nullable
    RowcastException reserve() {
        return null;
    }

    abstract void publish(Fence read, Publisher publisher);

    void failed(String code, String message, Publisher publisher) {
        audience().forEach(subscriber -> subscriber.readFailed(publisher, code, message));
    }

    /** Whether no answer is coming soon after this failure. */
    boolean endsTheWait(String code) {
        return true;
    }

    /** Who is told of a failure. */
    abstract List<ReadingSubscriber> audience();

    /** Gives up what it holds, and leaves to the next read whatever it has not done. */
    abstract void release();

    @Override
    public final String sql() {
        return statement().sql();
    }

    @Override
    public final List<@Nullable String> binds() {
        return statement().binds();
    }

    @Override
    public final int failures() {
        return demand.failures;
    }

    @Override
    public boolean isReread() {
        return demand instanceof Reread;
    }

    @Override
    public final boolean isWanted() {
        return wanted;
    }

    @Override
    public final boolean begin(Fence read) {
        if (over || fence != null) {
            throw new IllegalStateException("The read has begun or ended already");
        }
        if (!reads.recent().areVisible(dispatchedBefore, read)) {
            giveUp();
            return false;
        }
        fence = read;
        return true;
    }

    @Override
    public final boolean install(ResultListener listener) {
        Fence read = fence;
        if (over || read == null) {
            throw new IllegalStateException(over ? "The read has ended already" : "The read has no fence");
        }
        reads.turn().requireNotPublishing("install a read");
        if (wanted && hasOverflowed()) {
            fail(
                    ErrorCode.LIMIT_EXCEEDED.name(),
                    "the changes that came during its snapshot did not fit on disk. It is read again",
                    listener);
            return false;
        }
        if (wanted && firstWithoutId != null && !read.isExact() && !read.isPassedBy(firstWithoutId)) {
            giveUp();
            return false;
        }
        RowcastException noRoom = wanted ? reserve() : null;
        if (noRoom != null) {
            fail(noRoom.code(), noRoom.detail(), listener);
            return false;
        }
        reads.publish(read.position(), listener, publisher -> {
            if (wanted) {
                publish(read, publisher);
            }
            demand.failures = 0;
            end();
            reads.queue().answered(this);
        });
        return true;
    }

    @Override
    public final void fail(String code, String message, ResultListener listener) {
        if (over) {
            return;
        }
        reads.publish(fence == null ? reads.position() : fence.position(), listener, publisher -> {
            if (wanted) {
                failed(code, message, publisher);
            }
            reads.queue().answered(this);
            if (endsTheWait(code)) {
                demand.releaseWaiters();
            }
            giveUp();
        });
    }

    @Override
    public final void close() {
        if (!closed) {
            closed = true;
            if (!over) {
                giveUp();
            }
            reads.queue().closed(this);
        }
    }

    /** Nobody waits for it any longer. Its thread may still be adding rows. */
    final void cancel() {
        wanted = false;
    }

    final void giveUp() {
        demand.failures++;
        end();
        if (wanted) {
            reads.queue().retry(this);
        }
    }

    private void end() {
        over = true;
        release();
    }

    private ReadStatement statement() {
        if (statement == null) {
            ReadStatement written = reader == null ? writeStatement() : reader.restrict(writeStatement());
            statement = findsNothing
                    ? new ReadStatement("select * from (" + written.sql() + ") as q where false", written.binds())
                    : written;
        }
        return statement;
    }
}
