package io.rowcast.spring.internal.http;

import io.rowcast.spring.internal.live.DurableFeed;
import io.rowcast.spring.internal.live.Feed;
import io.rowcast.spring.internal.live.Feeds;
import io.rowcast.spring.internal.live.Neighbours;
import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.store.Sha256;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;
import org.springframework.util.StringUtils;
import tools.jackson.databind.json.JsonMapper;

/** Opens subscriptions and their streams, and ends those that are idle, stalled or expired. It has no thread until it is used. */
public final class EventStreams implements SmartLifecycle, AutoCloseable {

    /** Stops before the web server's graceful shutdown, which would wait for the streams. */
    private static final int PHASE = SmartLifecycle.DEFAULT_PHASE - 512;

    private static final Log LOG = LogFactory.getLog(EventStreams.class);
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int ID_BYTES = 18;

    private final StreamSettings settings;
    private final ToIntFunction<String> storedInScope;
    private final Predicate<Feed> hasSameRules;
    private final Neighbours neighbours;
    private final Supplier<JsonMapper> objects;
    private final Threads threads;
    private final Admissions admissions;
    private final Retention retention;
    private final Writers writers;

    /** By a digest of the id that the subscription is stored under. */
    private final Map<Long, DurableReader> durableReaders = new ConcurrentHashMap<>();

    private @Nullable ScheduledExecutorService timer;
    private volatile boolean running;

    public EventStreams(StreamSettings settings, Feeds feeds, Supplier<JsonMapper> objects, Threads threads) {
        this.storedInScope = feeds::countDurableHere;
        this.neighbours = feeds.neighbours();
        this.hasSameRules = feeds::hasSameRules;
        this.settings = settings;
        this.objects = objects;
        this.admissions = new Admissions(
                settings.maxSubscriptions(), settings.maxSubscriptionsPerCaller(), settings.largeRequestBytes());
        this.retention = new Retention(settings.resumeBytes(), settings.resumeBytesPerSubscription());
        this.threads = threads;
        this.writers = Writers.of(threads);
    }

    /** Makes a subscription that waits for a reader. */
    HttpSubscription create(Requester caller, Supplier<Feed> feeds, int requestBytes) {
        return admit(newId(), caller, new Origin(null, feeds, requestBytes), feeds, subscription -> {});
    }

    /** A session-bound one that the caller may reach by its id, or null. */
    @Nullable
    HttpSubscription find(Requester caller, String id) {
        HttpSubscription subscription = admissions.find(caller, id);
        return subscription == null || subscription.origin().feeds() == null ? null : subscription;
    }

    /** Refuses a caller that has this many durable subscriptions, if it could not have one more of any kind. */
    void requireRoom(Requester caller, int stored) {
        Origin small = new Origin(null, null, 0);
        admissions.reserve(caller, small, stored);
        admissions.cancel(caller, small);
    }

    /** Answers with the events of a durable subscription, and closes the feed when they end. */
    void read(Requester caller, String id, DurableFeed feed, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        if (answeredHead(request, response)) {
            feed.close();
            return;
        }
        long key = ByteBuffer.wrap(Sha256.prefix((caller.scope() + id).getBytes(StandardCharsets.UTF_8), Long.BYTES))
                .getLong();
        try {
            requireRunning();
            neighbours.announceReader(key);
            admissions.reserveStream();
        } catch (RuntimeException e) {
            feed.close();
            throw e;
        }
        EventStream stream = streamFor(caller);
        DurableReader reader = new DurableReader(id, feed, stream, objects.get(), gone -> {
            durableReaders.remove(key, gone);
            admissions.releaseStream();
        });
        stream.readFrom(reader);
        durableReaders.compute(key, (same, replaced) -> {
            if (replaced != null) {
                replaced.dismiss();
            }
            return reader;
        });
        try {
            reader.begin(lastEventId(request));
            requireRunning();
        } catch (RuntimeException | Error e) {
            reader.leave(stream);
            throw e;
        }
        stream.open(request, response);
    }

    void dismissDurableReader(long key) {
        DurableReader reader = durableReaders.get(key);
        if (reader != null) {
            reader.dismiss();
        }
    }

    /** Answers with the events of a subscription that another instance gives up for the reader's last event. */
    void adopt(
            Requester caller,
            String id,
            Origin origin,
            HttpServletRequest request,
            HttpServletResponse response,
            Function<@Nullable String, Remains> givenUp)
            throws IOException {
        if (answeredHead(request, response)) {
            return;
        }
        EventStream stream = streamFor(caller);
        Supplier<Feed> feeds = Objects.requireNonNull(origin.feeds());
        admit(id, caller, origin, feeds, moved -> moved.goOnFrom(givenUp.apply(lastEventId(request)), stream));
        stream.open(request, response);
    }

    /** Answers with the events of a subscription from {@link #find}. */
    void read(Requester caller, HttpSubscription subscription, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        if (answeredHead(request, response)) {
            return;
        }
        EventStream stream = streamFor(caller);
        Supplier<Feed> feeds = Objects.requireNonNull(subscription.origin().feeds());
        if (!goOn(subscription, stream, lastEventId(request), feeds)) {
            throw Problem.unknownSubscription();
        }
        stream.open(request, response);
    }

    /** Answers with the events of a query, from a subscription that an equal request made, or else from a new one. */
    void follow(
            Requester caller,
            Origin origin,
            Supplier<Feed> feeds,
            HttpServletRequest request,
            HttpServletResponse response)
            throws IOException {
        if (answeredHead(request, response)) {
            return;
        }
        String lastEventId = lastEventId(request);
        EventStream stream = streamFor(caller);
        if (lastEventId == null || !rejoin(stream, caller, origin, feeds, lastEventId)) {
            admit(newId(), caller, origin, feeds, subscription -> subscription.start(stream, lastEventId != null));
        }
        stream.open(request, response);
    }

    @Override
    public void start() {
        running = true;
    }

    @Override
    public void stop() {
        synchronized (this) {
            running = false;
            if (timer != null) {
                timer.shutdown();
                timer = null;
            }
        }
        admissions.all().forEach(HttpSubscription::close);
        durableReaders.values().forEach(DurableReader::dismiss);
    }

    @Override
    public void close() {
        writers.close();
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }

    Writers writers() {
        return writers;
    }

    private EventStream streamFor(Requester caller) {
        return new EventStream(writers, settings.spillDirectory(), caller.expiry());
    }

    /** What was kept under other rules is not replayed. False if the subscription has ended. */
    private boolean goOn(
            HttpSubscription subscription, EventStream stream, @Nullable String lastEventId, Supplier<Feed> feeds) {
        return (hasSameRules.test(subscription.feed()) && subscription.resume(stream, lastEventId, null))
                || subscription.restart(stream, feeds.get());
    }

    private boolean rejoin(
            EventStream stream, Requester caller, Origin origin, Supplier<Feed> feeds, String lastEventId) {
        HttpSubscription earlier = admissions.find(caller, Incarnation.subscriptionOf(lastEventId));
        if (earlier == null || !Objects.equals(earlier.origin().request(), origin.request())) {
            return false;
        }
        if (origin.feeds() != null) {
            return goOn(earlier, stream, lastEventId, feeds);
        }
        boolean sameRules = hasSameRules.test(earlier.feed());
        // A controller may answer the same request with another query, which shows only once that is translated.
        Feed candidate = feeds.get();
        if (sameRules && earlier.resume(stream, lastEventId, candidate)) {
            candidate.close();
            return true;
        }
        return earlier.restart(stream, candidate);
    }

    private HttpSubscription admit(
            String id, Requester caller, Origin origin, Supplier<Feed> feeds, Consumer<HttpSubscription> prepare) {
        requireRunning();
        HttpSubscription.Shared shared = new HttpSubscription.Shared(objects.get(), retention, admissions::remove);
        admissions.reserve(caller, origin, storedInScope.applyAsInt(caller.scope()));
        HttpSubscription subscription;
        try {
            subscription = new HttpSubscription(id, caller, origin, feeds.get(), shared);
        } catch (RuntimeException | Error e) {
            admissions.cancel(caller, origin);
            throw e;
        }
        try {
            // Before others see it: without its reader it would look abandoned.
            prepare.accept(subscription);
        } catch (RuntimeException | Error e) {
            subscription.feed().close();
            admissions.cancel(caller, origin);
            throw e;
        }
        admissions.add(subscription);
        try {
            requireRunning();
        } catch (Problem stopped) {
            subscription.close();
            throw stopped;
        }
        return subscription;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures.
    private synchronized void requireRunning() {
        if (!running) {
            throw Problem.unavailable("the application is starting or stopping");
        }
        if (timer == null) {
            Duration shortest = Collections.min(
                    List.of(settings.idleTimeout(), settings.heartbeatInterval(), settings.stallTimeout()));
            long tick = Math.max(10, Math.min(1000, shortest.toMillis() / 4));
            timer = Executors.newSingleThreadScheduledExecutor(threads.named("http-timer"));
            timer.scheduleWithFixedDelay(this::sweep, tick, tick, TimeUnit.MILLISECONDS);
        }
    }

    private void sweep() {
        try {
            admissions.all().forEach(this::check);
            durableReaders.values().forEach(reader -> check(reader.stream()));
        } catch (RuntimeException | Error e) {
            LOG.error("Idle and stalled event streams could not be checked", e);
        }
    }

    private void check(HttpSubscription subscription) {
        EventStream reader = subscription.reader();
        if (reader == null) {
            subscription.closeIfIdle(settings.idleTimeout().toNanos());
        } else {
            check(reader);
        }
    }

    private void check(EventStream reader) {
        boolean full = reader.isSocketFull();
        long quiet = System.nanoTime() - reader.lastWrite();
        boolean expired = reader.hasExpired();
        if (full && (expired || quiet >= settings.stallTimeout().toNanos())) {
            reader.end();
        } else if (expired) {
            reader.wake();
        } else if (!full && quiet >= settings.heartbeatInterval().toNanos()) {
            reader.heartbeat();
        }
    }

    /** Nothing is ever written for a HEAD request, so its stream would not notice that the client has gone. */
    private static boolean answeredHead(HttpServletRequest request, HttpServletResponse response) {
        boolean head = "HEAD".equals(request.getMethod());
        if (head) {
            EventStream.setHeaders(response);
        }
        return head;
    }

    private static @Nullable String lastEventId(HttpServletRequest request) {
        String id = request.getHeader("Last-Event-ID");
        return StringUtils.hasLength(id) ? id : null;
    }

    private static String newId() {
        byte[] bytes = new byte[ID_BYTES];
        RANDOM.nextBytes(bytes);
        return Base64.getUrlEncoder().encodeToString(bytes);
    }
}
