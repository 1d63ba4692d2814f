package io.rowcast.spring.internal.http;

import io.rowcast.Caller;
import io.rowcast.Tier;
import io.rowcast.spring.internal.live.Clients;
import io.rowcast.spring.internal.live.Feed;
import io.rowcast.spring.internal.live.Feeds;
import io.rowcast.spring.internal.live.Neighbours;
import io.rowcast.spring.internal.post.Letter;
import io.rowcast.spring.internal.setup.Deadline;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Requests for a session-bound subscription that was posted to another instance. An acknowledgement or a deletion is passed on
 * to that one. A reader takes the subscription with it, so that its events do not pass through the store. Thread-safe.
 */
final class Moves implements Clients {

    /** As {@link EventStreams} makes them. */
    private static final Pattern ID = Pattern.compile("[A-Za-z0-9_-]{24}");

    private final Feeds feeds;
    private final Neighbours neighbours;
    private final EventStreams streams;
    private final boolean allowSql;

    Moves(Feeds feeds, EventStreams streams, boolean allowSql) {
        this.feeds = feeds;
        this.neighbours = feeds.neighbours();
        this.streams = streams;
        this.allowSql = allowSql;
    }

    static boolean mayName(String id) {
        return ID.matcher(id).matches();
    }

    /** False, like the next two, if no other instance has it for this caller. */
    boolean read(Requester caller, String id, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        Letter described = ask(id, request(Subject.DESCRIBE, caller, id));
        if (described == null) {
            return false;
        }
        boolean named = described.flag();
        if (!named && !allowSql) {
            throw Problem.sqlNotAllowed();
        }
        Asked asked = neighbours.read(described.bytes(), (query, options) -> new Asked(feeds, query, options, named));
        // It is given up there only once it is open here, so that no commit falls in between.
        streams.adopt(caller, id, new Origin(null, asked, (int) described.number()), request, response, lastEventId -> {
            Letter remains = ask(id, request(Subject.GIVE_UP, caller, id).put(lastEventId));
            if (remains == null) {
                throw Problem.unknownSubscription();
            }
            return Remains.read(remains);
        });
        return true;
    }

    boolean acknowledge(Requester caller, String id, long sequence) {
        Letter answer = ask(id, request(Subject.ACKNOWLEDGE, caller, id).put(sequence));
        String objection = answer == null ? null : answer.textOrNull();
        if (objection != null) {
            throw Problem.invalid(objection);
        }
        return answer != null;
    }

    boolean delete(Requester caller, String id) {
        return ask(id, request(Subject.DELETE, caller, id)) != null;
    }

    @Override
    public void readerElsewhere(long key) {
        streams.dismissDurableReader(key);
    }

    @Override
    public Letter answer(Letter in, Deadline deadline) {
        Subject subject = in.subject(Subject.class);
        HttpSubscription subscription = streams.find(readRequester(in), in.text());
        if (subscription == null
                || subscription.origin().isImplicit()
                || !(subscription.origin().feeds() instanceof Asked asked)) {
            return new Letter();
        }
        return switch (subject) {
            case DESCRIBE -> {
                subscription.prepareToMove();
                yield new Letter()
                        .put(asked.named())
                        .put(neighbours.write(asked.query(), asked.options()))
                        .put(subscription.origin().requestBytes());
            }
            case GIVE_UP -> giveUp(subscription, in.textOrNull(), deadline);
            case ACKNOWLEDGE -> new Letter().put(objectionTo(subscription, in.number()));
            case DELETE -> {
                subscription.close();
                yield new Letter().put(true);
            }
        };
    }

    private Letter giveUp(HttpSubscription subscription, @Nullable String lastEventId, Deadline deadline) {
        Feed feed = subscription.feed();
        // Any other starts from a read of its own, which the events of this one would not fit.
        boolean carries = feed.tier() == Tier.MATCH && !feed.hasSnapshot();
        if (carries) {
            neighbours.catchUp(deadline);
        }
        Remains remains = subscription.move(lastEventId, carries && feeds.hasSameRules(feed));
        return remains == null ? new Letter() : remains.toLetter();
    }

    private static @Nullable String objectionTo(HttpSubscription subscription, long sequence) {
        try {
            subscription.acknowledge(sequence);
            return null;
        } catch (Problem refusal) {
            return refusal.getMessage();
        }
    }

    private @Nullable Letter ask(String id, Letter request) {
        return mayName(id) ? neighbours.ask(request) : null;
    }

    private static Letter request(Subject subject, Requester requester, String id) {
        Caller caller = requester.caller();
        Letter out = Letter.asking(subject).put(requester.name()).put(caller.role());
        out.put(caller.settings().size());
        caller.settings().forEach((name, value) -> out.put(name).put(value));
        return out.put(id);
    }

    private static Requester readRequester(Letter in) {
        String name = in.textOrNull();
        String role = in.textOrNull();
        Map<String, String> settings = new HashMap<>();
        for (long left = in.number(); left > 0; left--) {
            settings.put(in.text(), in.text());
        }
        return new Requester(name, "", new Caller(role, settings), null);
    }

    /** What a request asks for. The names are sent. */
    private enum Subject {
        DESCRIBE,
        GIVE_UP,
        ACKNOWLEDGE,
        DELETE
    }
}
