package io.rowcast.spring.internal.source.binlog;

import io.rowcast.engine.RowChange;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.source.CaptureException;
import io.rowcast.spring.internal.source.CaptureState;
import io.rowcast.spring.internal.source.ChangeSource;
import io.rowcast.spring.internal.source.TransactionFeed;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Feeds the sink from one stream. When a connection is lost, capture starts again, which checks the server anew. */
final class BinlogSource implements ChangeSource, BinlogStream.Reader {

    private static final Log LOG = LogFactory.getLog(BinlogSource.class);
    private static final long CHECK_MILLIS = 2000;
    private static final Duration SILENCE = Duration.ofSeconds(20);
    private static final long NO_ID = -1;

    /** The stored place to rewind to moves on once in so many bytes of log, since the whole history is written with it. */
    private static final long REWIND_STEP = 1 << 20;

    private final TransactionFeed feed;
    private final TransactionFeed.Entrance entrance;
    private final Control control;
    private final Notes notes;
    private final Consumer<Discontinuity> broken;
    private final Function<BinlogStream.Reader, BinlogStream> streams;
    private final Thread supervisor = new Thread(this::supervise, "rowcast-source");
    private final CompletableFuture<Void> flowing = new CompletableFuture<>();

    /** Gives the failure that has ended the stream, or null for a close. */
    private final CompletableFuture<@Nullable Throwable> ended = new CompletableFuture<>();

    private final AtomicLong events = new AtomicLong();
    private volatile boolean inSink;
    private volatile boolean failed;
    private @Nullable BinlogStream stream;

    // The reader's.
    private final XaTransactions xa = new XaTransactions();
    private final Set<Table> written = new HashSet<>();
    private long rewindReviewed;

    /** Whether the open transaction has anything for the sink. */
    private boolean wanted;

    BinlogSource(
            TransactionFeed feed,
            Control control,
            Notes notes,
            Consumer<Discontinuity> broken,
            Function<BinlogStream.Reader, BinlogStream> streams) {
        this.feed = feed;
        this.entrance = feed.entrance();
        this.control = control;
        this.notes = notes;
        this.broken = broken;
        this.streams = streams;
    }

    @Override
    public void start(Deadline deadline) throws InterruptedException {
        stream = streams.apply(this);
        try {
            control.nudge();
            stream.start();
            // Debezium loads many classes before it connects, which a short timeout is not meant to cover.
            flowing.get(deadline.remainingMillis() + TimeUnit.SECONDS.toMillis(60), TimeUnit.MILLISECONDS);
            control.expectUse();
        } catch (SQLException | TimeoutException | ExecutionException e) {
            throw new SetupException(
                    "Rowcast could not start reading the binary log: " + reason(e) + ".",
                    "Check that spring.datasource.url leads to the server itself and not to a proxy, and that its user has"
                            + " REPLICATION SLAVE and REPLICATION CLIENT.",
                    e);
        }
        // Not a daemon: an application that only listens stays alive until its context is closed.
        supervisor.setDaemon(false);
        supervisor.start();
    }

    @Override
    public CaptureState state() {
        if (failed) {
            return CaptureState.FAILED;
        }
        return ended.isDone() ? CaptureState.RECONNECTING : CaptureState.CAPTURING;
    }

    @Override
    public void stopFeeding() {
        feed.close();
    }

    @Override
    public void close(Deadline deadline) {
        feed.close();
        ended.complete(null);
        supervisor.interrupt();
        if (stream != null) {
            stream.stop();
        }
    }

    @Override
    public void change(long position, RowChange change) throws InterruptedException {
        xa.add(change);
        written.add(change.table());
        if (isNew(position)) {
            wanted = true;
            inSink = true;
            entrance.change(change);
            inSink = false;
        }
    }

    @Override
    public void beat(long position) {
        wanted |= isNew(position);
    }

    /** Others are passed over: the store's own commits are among them, and each would call for the next. */
    @Override
    public void commit(long position) throws InterruptedException {
        if (isNew(position) && wanted) {
            inSink = true;
            entrance.commit(position, NO_ID);
            inSink = false;
            reviewRewind(position);
        }
        wanted = false;
        written.clear();
        xa.committed();
    }

    @Override
    public void beginXa(long position) {
        xa.begin(position);
        if (position < notes.rewind()) {
            notes.rewindTo(position);
            rewindReviewed = position;
        }
    }

    @Override
    public void prepareXa(String xid) throws InterruptedException {
        discard();
        xa.prepare(xid);
    }

    @Override
    public void endXa(long position, String xid, boolean committed) throws InterruptedException {
        List<RowChange> changes = xa.end(position, xid);
        if (!committed || !isNew(position)) {
            return;
        }
        if (changes == null) {
            notes.breakAt(
                    position,
                    table -> true,
                    "may have been changed by an XA transaction that was prepared before capture began, or is too large");
            return;
        }
        for (RowChange change : changes) {
            change(position, change);
        }
        commit(position);
    }

    @Override
    public void rollBack(long position) throws InterruptedException {
        xa.forgetRows();
        if (isNew(position)) {
            notes.breakAt(position, written::contains, "has rows in the log that were then rolled back");
            discard();
        }
    }

    private void discard() throws InterruptedException {
        if (wanted) {
            wanted = false;
            entrance.discard();
        }
    }

    /** A stream that has come to a new transaction knows all those that are prepared. */
    private void reviewRewind(long position) {
        if (notes.rewind() != History.NO_REWIND && position - rewindReviewed > REWIND_STEP) {
            rewindReviewed = position;
            notes.rewindTo(xa.earliest(feed.released()));
        }
    }

    @Override
    public void ddl(History.Entry statement, Set<Table> tables) {
        if (isNew(statement.position())) {
            notes.statement(statement, tables);
        }
    }

    @Override
    public void other() {
        if (events.getAndIncrement() == 0) {
            flowing.complete(null);
        }
    }

    @Override
    public void fail(Throwable cause) {
        flowing.completeExceptionally(cause);
        ended.complete(cause);
    }

    /** A stream starts with the last transaction that the sink has had. */
    private boolean isNew(long position) {
        other();
        return position > feed.delivered() && !ended.isDone();
    }

    private void supervise() {
        try {
            Throwable failure = watch();
            if (failure == null || feed.isClosed()) {
                return;
            }
            feed.abort();
            Discontinuity passing = asDiscontinuity(failure);
            if (passing != null) {
                broken.accept(passing);
            } else {
                String message = CaptureException.STOPPED + " Cause: " + reason(failure);
                failed = true;
                LOG.error(message);
                feed.end(message);
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns what has ended the stream. */
    private @Nullable Throwable watch() throws InterruptedException {
        long lastEnd = 0;
        long lastEvents = 0;
        Deadline answer = null;
        while (true) {
            try {
                return ended.get(CHECK_MILLIS, TimeUnit.MILLISECONDS);
            } catch (ExecutionException e) {
                return e;
            } catch (TimeoutException running) {
                boolean heard = inSink || events.get() != lastEvents;
                lastEvents = events.get();
                answer = heard ? null : answer;
                try {
                    if (!heard) {
                        control.requireReader();
                    }
                    long end = control.end();
                    // The position must leave a file before the server purges it. And a dead stream does not say so.
                    if (LogFiles.fileOf(end) != LogFiles.fileOf(lastEnd)
                            || (end != lastEnd && !heard && answer == null)) {
                        control.nudge();
                        answer = Deadline.after(SILENCE);
                    }
                    lastEnd = end;
                } catch (SQLException | SetupException e) {
                    fail(e);
                }
                if (answer != null && answer.hasPassed()) {
                    fail(new IOException("the server has stopped sending its binary log"));
                }
            }
        }
    }

    private static @Nullable Discontinuity asDiscontinuity(Throwable failure) {
        if (failure instanceof Discontinuity known) {
            return known;
        }
        return CaptureException.causes(failure)
                        .anyMatch(cause -> cause instanceof IOException || cause instanceof SQLException)
                ? new Discontinuity(
                        Discontinuity.Kind.KEPT, "the connection to the database was lost: " + reason(failure))
                : null;
    }

    /** Debezium's own messages may quote a row. */
    private static String reason(Throwable failure) {
        return CaptureException.causes(failure)
                .filter(cause -> cause instanceof CaptureException
                        || cause instanceof IOException
                        || cause instanceof SQLException)
                .map(cause -> Objects.requireNonNullElse(cause.getMessage(), cause.toString()))
                .findFirst()
                .orElseGet(() -> failure instanceof TimeoutException
                        ? "it did not answer in time"
                        : "Debezium could not read an event ("
                                + CaptureException.causes(failure)
                                        .reduce((outer, inner) -> inner)
                                        .orElse(failure)
                                        .getClass()
                                        .getName()
                                + "). The logger io.debezium.pipeline.ErrorHandler shows why, with row values");
    }

    /** What a later start must know of the stream so far. */
    interface Notes {

        /** Throws a {@link Discontinuity} if capture has to start again. */
        void statement(History.Entry statement, Set<Table> named);

        /**
         * Says that the log does not tell what became of some tables' rows. Unless a start has allowed for that, it throws a
         * {@link Discontinuity}, and the next start resets their subscriptions.
         */
        void breakAt(long position, Predicate<Table> affected, String reason);

        /** As {@link History#rewind}. */
        long rewind();

        void rewindTo(long position);
    }
}
