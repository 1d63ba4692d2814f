package io.rowcast.spring.internal.http;

import io.rowcast.spring.internal.live.Feed;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * A subscription as a client knows it: one id through any number of incarnations, and at most one reader. Thread-safe.
 * Feeds are closed outside its lock, because that waits for the engine.
 */
final class HttpSubscription implements EventSource {

    /** What all subscriptions share. */
    record Shared(JsonMapper objects, Retention retention, Consumer<HttpSubscription> onClose) {}

    private final String id;
    private final Requester owner;
    private final Origin origin;
    private final Shared shared;

    private Incarnation incarnation;
    private boolean closed;
    private boolean moved;

    /** The index of the reader's next event. */
    private long cursor;

    private volatile @Nullable EventStream reader;
    private volatile long idleSince = System.nanoTime();

    HttpSubscription(String id, Requester owner, Origin origin, Feed feed, Shared shared) {
        this.id = id;
        this.owner = owner;
        this.origin = origin;
        this.shared = shared;
        this.incarnation = new Incarnation(id, null, feed, shared.objects(), shared.retention());
    }

    String id() {
        return id;
    }

    Requester owner() {
        return owner;
    }

    Origin origin() {
        return origin;
    }

    @Nullable
    EventStream reader() {
        return reader;
    }

    /** Since when it has had no reader, as {@link System#nanoTime}. */
    long idleSince() {
        return idleSince;
    }

    synchronized Feed feed() {
        return incarnation.feed();
    }

    synchronized List<String> columnNames() {
        return incarnation.columnNames();
    }

    synchronized void acknowledge(long sequence) {
        incarnation.acknowledge(sequence);
        idleSince = System.nanoTime();
    }

    /** Gives a new subscription its first reader, which may hold the rows of an earlier one. */
    synchronized void start(EventStream stream, boolean reset) {
        if (reset) {
            incarnation.beginWithReset();
        } else if (!incarnation.feed().hasSnapshot()) {
            // Its first event may be long in coming, and without an id the client could not resume until then.
            stream.beginWithId(incarnation.acknowledgedId());
        }
        seat(stream, 0);
    }

    /**
     * Lets a reader go on after an event, or else after the last acknowledged batch.
     *
     * @param candidate a feed whose query must be the same, or null if that is known
     * @return false if it cannot be done without loss
     */
    synchronized boolean resume(EventStream stream, @Nullable String lastEventId, @Nullable Feed candidate) {
        OptionalLong index = incarnation.indexAfter(lastEventId == null ? incarnation.acknowledgedId() : lastEventId);
        if (closed || index.isEmpty() || (candidate != null && !incarnation.adopt(candidate))) {
            return false;
        }
        seat(stream, index.getAsLong());
        return true;
    }

    /** Another instance is about to open its query. */
    synchronized void prepareToMove() {
        incarnation.notePositions();
        idleSince = System.nanoTime();
    }

    /**
     * Ends it here, with its stream. Null if it has ended already.
     *
     * @param carries whether the feed of another instance can follow on this one's events
     */
    @Nullable
    Remains move(@Nullable String lastEventId, boolean carries) {
        Remains remains;
        synchronized (this) {
            if (closed || moved) {
                return null;
            }
            moved = true;
            String lastSeen = lastEventId == null ? incarnation.acknowledgedId() : lastEventId;
            remains = incarnation.remains(carries ? lastSeen : null);
        }
        close();
        return remains;
    }

    /** Gives a new subscription its first reader, and the past of the one that it has been on another instance. */
    synchronized void goOnFrom(Remains remains, EventStream stream) {
        incarnation = new Incarnation(id, remains, incarnation.feed(), shared);
        seat(stream, 0);
    }

    /** Starts a new incarnation for the reader. If it has ended meanwhile, the feed is closed and the answer is false. */
    boolean restart(EventStream stream, Feed feed) {
        Feed unused = feed;
        boolean open;
        synchronized (this) {
            open = !closed;
            if (open) {
                unused = incarnation.feed();
                incarnation.forget();
                incarnation = new Incarnation(id, incarnation, feed, shared.objects(), shared.retention());
                incarnation.beginWithReset();
                seat(stream, 0);
            }
        }
        unused.close();
        return open;
    }

    @Override
    public byte @Nullable [] next(EventStream stream) {
        synchronized (this) {
            if (reader != stream || moved) {
                return null;
            }
            if (incarnation.wasSent(cursor)) {
                byte[] event = incarnation.replay(cursor++);
                if (event == null) {
                    // It was dropped during the replay. The client will come back, and get a RESET.
                    leave(stream);
                    stream.end();
                }
                return event;
            }
            // Asked first, since a last entry may come just before the end.
            boolean ended = incarnation.hasEnded();
            byte[] event = incarnation.next();
            if (event != null) {
                cursor++;
            }
            if (event != null || !ended) {
                return event;
            }
        }
        close();
        return null;
    }

    @Override
    public synchronized byte[] farewell(String code, String message) {
        return incarnation.farewell(code, message);
    }

    @Override
    public synchronized void leave(EventStream stream) {
        if (reader == stream) {
            idleSince = System.nanoTime();
            reader = null;
        }
    }

    void close() {
        closeIf(true, 0);
    }

    /** Closes it if it has had no reader for that long. */
    void closeIfIdle(long nanos) {
        closeIf(false, nanos);
    }

    private void closeIf(boolean always, long idleNanos) {
        Feed feed;
        EventStream last;
        synchronized (this) {
            if (closed || !(always || (reader == null && System.nanoTime() - idleSince >= idleNanos))) {
                return;
            }
            closed = true;
            last = reader;
            reader = null;
            feed = incarnation.feed();
            incarnation.forget();
            shared.onClose().accept(this);
        }
        if (last != null) {
            last.end();
        }
        feed.close();
    }

    private void seat(EventStream stream, long index) {
        EventStream replaced = reader;
        stream.readFrom(this);
        reader = stream;
        cursor = index;
        incarnation.feed().onChange(this::signal);
        if (replaced != null) {
            replaced.end();
        }
    }

    private void signal() {
        EventStream stream = reader;
        if (stream != null) {
            stream.wakeUnlessFull();
        }
    }
}
