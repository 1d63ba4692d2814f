package io.rowcast.spring.internal.post;

import io.rowcast.RowcastException;
import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.store.database.StoreException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Requests to other instances that await their answer, and theirs to this one. Thread-safe. */
final class Calls {

    private static final Log LOG = LogFactory.getLog(Calls.class);

    /** A request may wait long, as for a read, and must not keep the short ones from being answered. */
    private static final int THREADS = 64;

    private static final int MOST_WAITING = 10_000;

    private final Outbox outbox;
    private final Runnable wake;
    private final ThreadPoolExecutor workers;
    private final Map<Long, Call> open = new ConcurrentHashMap<>();
    private final AtomicLong numbers = new AtomicLong();

    Calls(Outbox outbox, Runnable wake, Threads threads) {
        this.outbox = outbox;
        this.wake = wake;
        this.workers = threads.pool("requests", THREADS, MOST_WAITING);
    }

    CompletableFuture<Letter> make(Address to, Letter request, Deadline deadline) {
        long number = numbers.incrementAndGet();
        Call call = new Call(to, deadline, new CompletableFuture<>());
        open.put(number, call);
        long millis = deadline.remainingMillis();
        Letter part = new Letter()
                .put(Outbox.REQUEST)
                .put(number)
                .put(to.duty())
                .put(millis - Post.marginMillis(millis))
                .put(request.toBytes());
        if (open.size() > MOST_WAITING || !outbox.add(to.instance(), part)) {
            fail(number, Waits.unavailable("too many requests wait for other instances"));
        }
        wake.run();
        return call.answer();
    }

    /** Ends those whose addressee fails this test, and forgets those for which nobody waits any more. */
    void keepOnly(Predicate<Address> reachable) {
        open.forEach((number, call) -> {
            if (!reachable.test(call.to())) {
                fail(number, Post.gone());
            } else if (call.isAbandoned()) {
                fail(number, Post.late());
            }
        });
    }

    void answered(Letter part) {
        Call call = open.remove(part.number());
        if (call != null) {
            call.answer().complete(new Letter(part.bytes()));
        }
    }

    void refused(Letter part) {
        fail(part.number(), new RowcastException(part.text(), part.text(), null));
    }

    void serve(long sender, Letter part, IntFunction<Post.@Nullable Handler> handlers) {
        long number = part.number();
        Post.Handler handler = handlers.apply((int) part.number());
        Deadline deadline = Deadline.after(Duration.ofMillis(part.number()));
        Letter request = new Letter(part.bytes());
        try {
            workers.execute(() -> reply(sender, outcome(handler, sender, number, request, deadline)));
        } catch (RejectedExecutionException e) {
            reply(sender, refusal(number, Waits.unavailable("another instance has too many requests")));
        }
    }

    void stop() {
        workers.shutdownNow();
        keepOnly(any -> false);
    }

    private static Letter outcome(
            Post.@Nullable Handler handler, long sender, long number, Letter request, Deadline deadline) {
        try {
            if (handler == null || deadline.hasPassed()) {
                throw handler == null ? Post.gone() : Post.late();
            }
            return new Letter()
                    .put(Outbox.ANSWER)
                    .put(number)
                    .put(handler.answer(sender, request, deadline).toBytes());
        } catch (RowcastException e) {
            return refusal(number, e);
        } catch (StoreException e) {
            return refusal(number, Waits.unavailable(String.valueOf(e.getMessage())));
        } catch (RuntimeException | Error e) {
            LOG.error("A request from another instance failed", e);
            return refusal(number, Waits.unavailable("another instance failed, and its log says why"));
        }
    }

    private static Letter refusal(long number, RowcastException cause) {
        return new Letter().put(Outbox.REFUSAL).put(number).put(cause.code()).put(cause.detail());
    }

    private void reply(long sender, Letter part) {
        // If too much waits, the sender's time runs out.
        outbox.add(sender, part);
        wake.run();
    }

    private void fail(long number, RowcastException cause) {
        Call call = open.remove(number);
        if (call != null) {
            call.answer().completeExceptionally(cause);
        }
    }

    private record Call(Address to, Deadline deadline, CompletableFuture<Letter> answer) {

        boolean isAbandoned() {
            return answer.isDone() || deadline.hasPassed();
        }
    }
}
