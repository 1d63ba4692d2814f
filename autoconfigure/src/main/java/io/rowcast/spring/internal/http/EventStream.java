package io.rowcast.spring.internal.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;

/**
 * One reader of a subscription. It takes turns on shared threads, never two at once, and each ends when the socket is
 * full, nothing waits, or others should have theirs. Its other methods only ask for a turn, so any thread may call them.
 */
final class EventStream {

    private static final Log LOG = LogFactory.getLog(EventStream.class);
    private static final byte[] HEARTBEAT = ":\n\n".getBytes(US_ASCII);
    private static final int BYTES_PER_TURN = 64 * 1024;

    private final Writers writers;
    private final AtomicInteger wakeUps = new AtomicInteger();

    /** Bytes, since it last found nothing to send. With more than a turn's worth it is behind. */
    private final AtomicLong sentWithoutRest = new AtomicLong();

    private final Unsent unsent;
    private final @Nullable Instant expiry;
    private boolean unflushed;
    private boolean saidFarewell;

    private volatile @Nullable EventSource subscription;
    private volatile @Nullable ServletChannel channel;
    private volatile long lastWrite = System.nanoTime();
    private volatile boolean ending;

    /** The first one takes the headers along, so that the client knows at once that the stream is open. */
    private volatile boolean heartbeatDue = true;

    /** @param expiry from when on it takes no further event, or null */
    EventStream(Writers writers, Path spillDirectory, @Nullable Instant expiry) {
        this.expiry = expiry;
        this.unsent = new Unsent(spillDirectory);
        this.writers = writers;
    }

    static void setHeaders(HttpServletResponse response) {
        response.setContentType(MediaType.TEXT_EVENT_STREAM_VALUE);
        response.setCharacterEncoding("UTF-8");
        response.setHeader(HttpHeaders.CACHE_CONTROL, "no-cache, no-store, no-transform");
        response.setHeader("X-Accel-Buffering", "no");
    }

    void readFrom(EventSource subscription) {
        this.subscription = subscription;
    }

    /** Gives the client an id to resume from, without an event. Only before {@link #open}. */
    void beginWithId(String id) {
        unsent.set(("id: " + id + "\n\n").getBytes(US_ASCII));
    }

    /** Takes the response over, once the stream has its subscription. */
    void open(HttpServletRequest request, HttpServletResponse response) throws IOException {
        try {
            setHeaders(response);
            channel = new ServletChannel(request, response, this::wake);
        } catch (IOException | RuntimeException e) {
            Objects.requireNonNull(subscription).leave(this);
            throw e;
        }
        wake();
    }

    void wake() {
        if (wakeUps.getAndIncrement() == 0) {
            queueTurn();
        }
    }

    /** A full socket wakes its stream when it has room. Until then, each change would only cost the writers a turn. */
    void wakeUnlessFull() {
        if (!isSocketFull()) {
            wake();
        }
    }

    /** Sends a comment, unless there is an event to send. Only a write shows that a client has gone. */
    void heartbeat() {
        heartbeatDue = true;
        wake();
    }

    void end() {
        ending = true;
        wake();
    }

    /** When the socket last took something, as {@link System#nanoTime}. */
    long lastWrite() {
        return lastWrite;
    }

    boolean hasExpired() {
        return expiry != null && !Instant.now().isBefore(expiry);
    }

    boolean isSocketFull() {
        ServletChannel open = channel;
        return open != null && open.isFull();
    }

    private void queueTurn() {
        writers.run(this::takeTurn, sentWithoutRest.get() >= BYTES_PER_TURN);
    }

    private void takeTurn() {
        int seen = wakeUps.get();
        ServletChannel open = channel;
        boolean more = false;
        try {
            more = open != null && serve(open, Objects.requireNonNull(subscription));
        } catch (IOException | RuntimeException | Error e) {
            if (!ending) {
                LOG.warn("An event stream ends unexpectedly", e);
                end();
            }
        }
        if (more || !wakeUps.compareAndSet(seen, 0)) {
            queueTurn();
        }
    }

    /** Returns whether there may be more to send. */
    private boolean serve(ServletChannel out, EventSource source) throws IOException {
        int written = 0;
        while (out.isWritable() && !ending) {
            // Only between events, or all the streams that wait for a turn would each hold one.
            if (written >= BYTES_PER_TURN && unsent.isEmpty()) {
                return true;
            }
            if (unsent.isEmpty() && !refill(source)) {
                sentWithoutRest.set(0);
                break;
            }
            ByteBuffer chunk = unsent.take();
            written += chunk.remaining();
            sentWithoutRest.addAndGet(chunk.remaining());
            lastWrite = System.nanoTime();
            heartbeatDue = false;
            unflushed = true;
            out.write(chunk);
        }
        if (unflushed && out.isWritable()) {
            unflushed = false;
            out.flush();
        }
        if (ending || out.hasEnded()) {
            unsent.discard();
            source.leave(this);
            out.close();
        } else {
            unsent.park();
        }
        return false;
    }

    private boolean refill(EventSource source) {
        if (saidFarewell) {
            ending = true;
            return false;
        }
        if (hasExpired()) {
            saidFarewell = true;
            unsent.set(source.farewell("UNAUTHENTICATED", "the login has expired; reconnect with a new one"));
            return true;
        }
        byte[] event = source.next(this);
        if (event == null && !heartbeatDue) {
            return false;
        }
        unsent.set(event == null ? HEARTBEAT : event);
        return true;
    }
}
