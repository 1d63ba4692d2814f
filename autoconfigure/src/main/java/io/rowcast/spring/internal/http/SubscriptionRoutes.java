package io.rowcast.spring.internal.http;

import io.rowcast.Caller;
import io.rowcast.RowcastException;
import io.rowcast.engine.Query;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.internal.definition.Eviction;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.json.ChangeJson;
import io.rowcast.spring.internal.json.JsonLine;
import io.rowcast.spring.internal.live.DurableFeed;
import io.rowcast.spring.internal.live.Feeds;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;

/** The routes under {@code /rowcast}. They read and write JSON themselves, so the application's converters cannot change it. */
@Controller
@RequestMapping("/rowcast")
public class SubscriptionRoutes {

    private static final Log LOG = LogFactory.getLog(SubscriptionRoutes.class);
    private static final List<String> MEMBERS =
            List.of("query", "params", "sql", "binds", "snapshot", "retention", "closeAfter", "durable", "id");

    private final RouteSettings settings;
    private final Feeds feeds;
    private final EventStreams streams;
    private final Requesters requesters;
    private final DurableSubscriptions durables;
    private final Moves moves;

    public SubscriptionRoutes(RouteSettings settings, Feeds feeds, EventStreams streams, Requesters requesters) {
        this.requesters = requesters;
        this.settings = settings;
        this.feeds = feeds;
        this.streams = streams;
        this.durables = new DurableSubscriptions(settings.durable(), feeds, streams);
        this.moves = new Moves(feeds, streams, settings.allowSql());
        feeds.neighbours().attend(moves);
    }

    @GetMapping("/live/{query}")
    void live(@PathVariable("query") String name, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        Requester caller = authenticate(request);
        Map<String, @Nullable Object> params = parameters(request);
        Asked asked = named(name, params, Options.DEFAULTS.as(caller.caller()).withSnapshot(true));
        int size = Objects.requireNonNullElse(request.getQueryString(), "").length();
        streams.follow(caller, new Origin(List.of(name, params), asked, size), asked, request, response);
    }

    @PostMapping("/subscriptions")
    void create(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Requester caller = authenticate(request);
        JsonBody body = JsonBody.read(request, settings.maxRequestBytes(), MEMBERS);
        boolean durable = body.flag("durable", false);
        if (durable != body.has("id")) {
            throw Problem.invalid(
                    durable ? "a durable subscription needs an 'id'" : "only a durable subscription takes an 'id'");
        }
        Asked asked = query(body, caller.caller());
        if (!durable) {
            HttpSubscription made = streams.create(caller, asked, body.size());
            describe(HttpStatus.CREATED, made.id(), made.feed(), made.columnNames(), request, response);
            return;
        }
        String id = body.text("id");
        try (DurableFeed feed = durables.open(caller, id, body.size(), asked::openDurable)) {
            HttpStatus status = feed.isNew() ? HttpStatus.CREATED : HttpStatus.OK;
            describe(status, id, feed, new ChangeJson(feed.columns()).columnNames(), request, response);
        }
    }

    private static void describe(
            HttpStatus status,
            String id,
            Subscription feed,
            List<String> columns,
            HttpServletRequest request,
            HttpServletResponse response)
            throws IOException {
        byte[] answer = JsonLine.of(out -> {
            out.writeStartObject()
                    .writeStringProperty("id", id)
                    .writeStringProperty("tier", feed.tier().name())
                    .writeStringProperty("reason", feed.reason())
                    .writeArrayPropertyStart("columns");
            columns.forEach(out::writeString);
            out.writeEndArray()
                    .writeBooleanProperty("ruleFolded", feed.isRuleFolded())
                    .writeEndObject();
        });
        response.setStatus(status.value());
        response.setHeader(HttpHeaders.LOCATION, request.getRequestURI() + "/" + id);
        response.setContentType(MediaType.APPLICATION_JSON_VALUE);
        response.setContentLength(answer.length);
        response.getOutputStream().write(answer);
    }

    @GetMapping("/subscriptions/{id}/events")
    void events(@PathVariable("id") String id, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        Requester caller = authenticate(request);
        HttpSubscription sessionBound = streams.find(caller, id);
        if (sessionBound != null) {
            streams.read(caller, sessionBound, request, response);
        } else if (!durables.read(caller, id, request, response) && !moves.read(caller, id, request, response)) {
            throw Problem.unknownSubscription();
        }
    }

    @PostMapping("/subscriptions/{id}/ack")
    void acknowledge(@PathVariable("id") String id, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        Requester caller = authenticate(request);
        HttpSubscription sessionBound = streams.find(caller, id);
        if (sessionBound == null) {
            try (DurableFeed feed = durables.find(caller, id)) {
                if (feed != null) {
                    DurableSubscriptions.acknowledge(feed, sequence(request));
                } else if (!Moves.mayName(id) || !moves.acknowledge(caller, id, sequence(request))) {
                    throw Problem.unknownSubscription();
                }
            }
        } else {
            sessionBound.acknowledge(sequence(request));
        }
        response.setStatus(HttpStatus.NO_CONTENT.value());
    }

    @DeleteMapping("/subscriptions/{id}")
    void delete(@PathVariable("id") String id, HttpServletRequest request, HttpServletResponse response) {
        Requester caller = authenticate(request);
        HttpSubscription sessionBound = streams.find(caller, id);
        if (sessionBound != null) {
            sessionBound.close();
        } else if (!durables.delete(caller, id) && !moves.delete(caller, id)) {
            throw Problem.unknownSubscription();
        }
        response.setStatus(HttpStatus.NO_CONTENT.value());
    }

    @ExceptionHandler
    void refuse(Problem problem, HttpServletRequest request, HttpServletResponse response) throws IOException {
        problem.send(request, response);
    }

    @ExceptionHandler
    void refuse(RowcastException refusal, HttpServletRequest request, HttpServletResponse response) throws IOException {
        Problem.of(refusal).send(request, response);
    }

    @ExceptionHandler
    void fail(RuntimeException fault, HttpServletRequest request, HttpServletResponse response) throws IOException {
        LOG.error("A request for a subscription failed", fault);
        new Problem(HttpStatus.INTERNAL_SERVER_ERROR, "INTERNAL_ERROR", "the request failed; the server's log says why")
                .send(request, response);
    }

    private Requester authenticate(HttpServletRequest request) {
        Requester caller = requesters.of(request);
        if (caller.name() == null && !settings.allowAnonymous()) {
            throw Problem.unauthenticated("the request has no principal, and rowcast.http.allow-anonymous is false");
        }
        return caller;
    }

    private long sequence(HttpServletRequest request) throws IOException {
        return JsonBody.read(request, settings.maxRequestBytes(), List.of("sequence"))
                .wholeNumber("sequence");
    }

    private Asked query(JsonBody body, Caller caller) {
        if (body.has("query") == body.has("sql")) {
            throw Problem.invalid("the body must have either 'query' or 'sql'");
        }
        Options options = Options.DEFAULTS
                .as(caller)
                .withSnapshot(body.flag("snapshot", true))
                .with(new Eviction(body.duration("retention"), body.duration("closeAfter")));
        if (body.has("query")) {
            if (body.has("binds")) {
                throw Problem.invalid("a named query takes 'params', not 'binds'");
            }
            return named(body.text("query"), body.namedBinds("params"), options);
        }
        if (!settings.allowSql()) {
            throw Problem.sqlNotAllowed();
        }
        if (body.has("binds") && body.has("params")) {
            throw Problem.invalid("'sql' takes either 'binds' or 'params'");
        }
        Query query = body.has("params")
                ? Query.named(body.text("sql"), body.namedBinds("params"))
                : Query.of(body.text("sql"), body.binds("binds").toArray());
        return new Asked(feeds, query, options, false);
    }

    private Asked named(String name, Map<String, @Nullable Object> params, Options asked) {
        NamedQuery named = settings.queries().get(name);
        if (named == null) {
            throw new Problem(HttpStatus.NOT_FOUND, "UNKNOWN_QUERY", "there is no query named " + Problem.quote(name));
        }
        Query query = Query.named(named.sql(), params);
        Options options = asked.with(named.evictionWith(asked.eviction()));
        return new Asked(feeds, query, options, true);
    }

    private static Map<String, @Nullable Object> parameters(HttpServletRequest request) {
        Map<String, String[]> given;
        try {
            given = request.getParameterMap();
        } catch (IllegalStateException e) {
            throw Problem.invalid("the query string is malformed, or has too many parameters");
        }
        Map<String, @Nullable Object> params = new HashMap<>();
        given.forEach((name, values) -> {
            if (values.length > 1) {
                throw Problem.invalid("the parameter " + Problem.quote(name)
                        + " is given more than once. Write an array as one value, such as {1,2}");
            }
            params.put(name, values[0]);
        });
        return params;
    }
}
