package io.rowcast.spring.internal.http;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.web.filter.ShallowEtagHeaderFilter;

/**
 * A response that is written without blocking, by one thread at a time.
 *
 * <p>The container reuses a request's objects once it has ended. So every use of them holds this channel's lock, which the
 * container's last calls take too.
 */
final class ServletChannel implements WriteListener, AsyncListener {

    /** The request attribute in which a container may offer a {@link Runnable} that cuts the connection. */
    static final String HANG_UP = "io.rowcast.http.hangUp";

    private static final Log LOG = LogFactory.getLog(ServletChannel.class);

    private enum State {
        /** The request's own thread has not left yet. */
        STARTING,
        WRITABLE,
        /** The container is still sending, and must be left alone until it calls. */
        FULL,
        /** A write has failed, which the container will report. */
        FAILED,
        CLOSED
    }

    private final AsyncContext context;
    private final ServletOutputStream out;
    private final @Nullable Runnable hangUp;
    private final Runnable onChange;
    private volatile State state = State.STARTING;

    /** The signal is run when it has become writable or has ended, and must not block. */
    ServletChannel(HttpServletRequest request, HttpServletResponse response, Runnable onChange) throws IOException {
        ShallowEtagHeaderFilter.disableContentCaching(request);
        this.onChange = onChange;
        this.hangUp = (Runnable) request.getAttribute(HANG_UP);
        this.out = response.getOutputStream();
        // Not through Spring MVC's asynchronous support, which keeps an open-in-view session and its connection.
        this.context = request.startAsync(request, response);
        context.setTimeout(0);
        context.addListener(this);
        out.setWriteListener(this);
    }

    boolean isWritable() {
        return state == State.WRITABLE;
    }

    boolean isFull() {
        return state == State.FULL;
    }

    boolean hasEnded() {
        State now = state;
        return now == State.FAILED || now == State.CLOSED;
    }

    void write(ByteBuffer bytes) {
        send(() -> out.write(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining()));
    }

    void flush() {
        send(out::flush);
    }

    /** Ends the response. What the socket has not taken is lost. */
    synchronized void close() {
        if (state == State.FULL && hangUp != null) {
            state = State.FAILED;
            hangUp.run();
        } else if (!hasEnded()) {
            complete();
        }
    }

    @Override
    public void onWritePossible() {
        synchronized (this) {
            if (!hasEnded()) {
                state = State.WRITABLE;
            }
        }
        onChange.run();
    }

    @Override
    public void onError(Throwable cause) {
        LOG.trace("An event stream's connection was lost", cause);
        complete();
        onChange.run();
    }

    /** Completes it even if that was done before: the error undoes it, and the container would render an error page. */
    @Override
    public void onError(AsyncEvent event) {
        onError(event.getThrowable());
    }

    /** Only as the container stops. */
    @Override
    public void onTimeout(AsyncEvent event) {
        complete();
        onChange.run();
    }

    /** Without the lock: Tomcat holds one here that a failing write needs. */
    @Override
    public void onComplete(AsyncEvent event) {
        state = State.CLOSED;
        onChange.run();
    }

    @Override
    public void onStartAsync(AsyncEvent event) {}

    private synchronized void send(Output output) {
        if (state != State.WRITABLE) {
            return;
        }
        try {
            output.run();
            if (!out.isReady()) {
                state = State.FULL;
            }
        } catch (IOException e) {
            LOG.trace("An event stream's connection was lost", e);
            state = State.FAILED;
        }
    }

    private synchronized void complete() {
        state = State.CLOSED;
        try {
            context.complete();
        } catch (IllegalStateException e) {
            LOG.trace("The container is already ending an event stream", e);
        }
    }

    private interface Output {
        void run() throws IOException;
    }
}
