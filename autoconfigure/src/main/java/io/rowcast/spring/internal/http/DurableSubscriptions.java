package io.rowcast.spring.internal.http;

import io.rowcast.RowcastException;
import io.rowcast.spring.internal.live.DurableFeed;
import io.rowcast.spring.internal.live.Feeds;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/** Clients' durable subscriptions, each under its caller's scope, and the limits on them. Thread-safe. */
final class DurableSubscriptions {

    private static final Log LOG = LogFactory.getLog(DurableSubscriptions.class);

    /** What stands in a URL's path as it is. */
    private static final Pattern ID = Pattern.compile("(?!\\.{1,2}$)[A-Za-z0-9._~:@-]{1,128}");

    private final DurableSettings settings;
    private final Feeds feeds;
    private final EventStreams streams;

    /** How many are being made, by scope. They count, so that requests that arrive together cannot pass a limit. */
    private final Map<String, Integer> underWay = new HashMap<>();

    DurableSubscriptions(DurableSettings settings, Feeds feeds, EventStreams streams) {
        this.settings = settings;
        this.feeds = feeds;
        this.streams = streams;
    }

    /**
     * Makes the subscription, or claims it if it exists. The caller closes the feed.
     *
     * @param opener opens it under the id that it is stored by
     */
    DurableFeed open(Requester caller, String id, int requestBytes, Function<String, DurableFeed> opener) {
        if (!ID.matcher(id).matches()) {
            throw Problem.invalid(
                    "an 'id' has 1 to 128 ASCII letters, digits and characters of -._~:@, unlike " + Problem.quote(id));
        }
        if (streams.find(caller, id) != null) {
            throw taken(id);
        }
        String key = caller.scope() + id;
        try (DurableFeed existing = feeds.findDurable(key, caller.caller())) {
            return existing == null ? create(caller, key, requestBytes, opener) : opener.apply(key);
        } catch (RowcastException refusal) {
            throw refusal.code().equals("DUPLICATE_ID") ? taken(id) : refusal;
        }
    }

    /** False if there is none. */
    boolean read(Requester caller, String id, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        DurableFeed feed = find(caller, id);
        if (feed != null) {
            streams.read(caller, id, feed, request, response);
        }
        return feed != null;
    }

    /** Null if there is none. The caller closes the feed. */
    @Nullable
    DurableFeed find(Requester caller, String id) {
        try {
            return ID.matcher(id).matches() ? feeds.findDurable(caller.scope() + id, caller.caller()) : null;
        } catch (RowcastException refusal) {
            throw refusal.code().equals("DUPLICATE_ID") ? ofOtherCaller(id) : refusal;
        }
    }

    /** Returns once that is stored. */
    static void acknowledge(DurableFeed feed, long sequence) {
        if (!StoreAnswer.await(feed.puller().acknowledge(sequence))) {
            throw Problem.invalid("there has been no batch " + sequence);
        }
    }

    /** False if there is none. */
    boolean delete(Requester caller, String id) {
        return ID.matcher(id).matches() && feeds.deleteDurable(caller.scope() + id);
    }

    private DurableFeed create(Requester caller, String key, int requestBytes, Function<String, DurableFeed> opener) {
        if (requestBytes > settings.maxRequestBytes()) {
            throw new Problem(
                    HttpStatus.CONTENT_TOO_LARGE,
                    "LIMIT_EXCEEDED",
                    "the body of a durable subscription is larger than " + settings.maxRequestBytes()
                            + " bytes, which is the limit (rowcast.http.durable.max-request-size)");
        }
        int ownUnderWay;
        int allUnderWay;
        synchronized (this) {
            allUnderWay = underWay.values().stream().mapToInt(Integer::intValue).sum();
            ownUnderWay = underWay.merge(caller.scope(), 1, Integer::sum) - 1;
        }
        try {
            int own = ownUnderWay + feeds.countDurable(caller.scope());
            requireRoom(caller, own, allUnderWay + feeds.countDurable(""));
            DurableFeed feed = opener.apply(key);
            if (caller.name() == null && feed.isNew()) {
                LOG.warn("An anonymous client has made the durable subscription '" + key + "', number " + (own + 1)
                        + " of at most " + settings.maxAnonymous() + " (rowcast.http.durable.max-anonymous)."
                        + " It collects changes in the store until it is deleted");
            }
            return feed;
        } finally {
            synchronized (this) {
                underWay.computeIfPresent(caller.scope(), (scope, count) -> count == 1 ? null : count - 1);
            }
        }
    }

    private void requireRoom(Requester caller, int own, int all) {
        if (caller.name() == null && own >= settings.maxAnonymous()) {
            throw tooMany("anonymous callers together have reached their limit of " + settings.maxAnonymous()
                    + " durable subscriptions (rowcast.http.durable.max-anonymous)");
        }
        if (all >= settings.maxTotal()) {
            throw tooMany("the server has reached its limit of " + settings.maxTotal()
                    + " durable subscriptions (rowcast.http.durable.max-total)");
        }
        streams.requireRoom(caller, own);
    }

    private static Problem tooMany(String detail) {
        return new Problem(HttpStatus.TOO_MANY_REQUESTS, "LIMIT_EXCEEDED", detail);
    }

    private static Problem ofOtherCaller(String id) {
        return new Problem(
                HttpStatus.FORBIDDEN,
                "ACCESS_DENIED",
                "your subscription " + Problem.quote(id)
                        + " was made with another role or other settings than you have now. Delete it, and subscribe again");
    }

    private static Problem taken(String id) {
        return new Problem(
                HttpStatus.CONFLICT,
                "DUPLICATE_ID",
                "your subscription " + Problem.quote(id)
                        + " has another query, other parameters or other options, or was made with another role or other"
                        + " settings. Delete it first, or choose another id");
    }
}
