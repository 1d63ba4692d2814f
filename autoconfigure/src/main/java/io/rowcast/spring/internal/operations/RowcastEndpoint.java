package io.rowcast.spring.internal.operations;

import io.rowcast.RowcastException;
import io.rowcast.spring.DurableSubscriptions;
import io.rowcast.spring.internal.live.Inventory;
import io.rowcast.spring.internal.live.Listed;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;

/** Lists subscriptions, and operates on durable ones. An id is a parameter, since not every one fits in a path. */
@WebEndpoint(id = "rowcast", defaultAccess = Access.READ_ONLY)
public final class RowcastEndpoint {

    /** The one property that grants writes. A default for all endpoints was not set with Rowcast's data in mind. */
    public static final String ACCESS = "management.endpoint.rowcast.access";

    private static final Log LOG = LogFactory.getLog(RowcastEndpoint.class);
    private static final int USUAL_LIMIT = 100;
    private static final int MAX_LIMIT = 1000;

    private final Inventory inventory;
    private final DurableSubscriptions durable;
    private final boolean writable;
    private final boolean showsValues;

    public RowcastEndpoint(Inventory inventory, DurableSubscriptions durable, boolean writable, boolean showsValues) {
        this.inventory = inventory;
        this.durable = durable;
        this.writable = writable;
        this.showsValues = showsValues;
    }

    /** One page of subscriptions; or, with an id, that durable one and its oldest parked changes. */
    @ReadOperation
    public WebEndpointResponse<Object> read(
            @Nullable String id, @Nullable String after, @Nullable Integer limit, @Nullable Boolean failing) {
        return answer(() -> {
            int most = limit == null ? USUAL_LIMIT : limit;
            if (most < 1 || most > MAX_LIMIT) {
                throw invalid("the limit must be between 1 and " + MAX_LIMIT);
            }
            return id == null ? page(after == null ? "" : after, most, Boolean.TRUE.equals(failing)) : one(id, most);
        });
    }

    @WriteOperation
    public WebEndpointResponse<Object> write(@Nullable String id, @Nullable String action, @Nullable String change) {
        return answer(() -> {
            if (!writable) {
                throw new RowcastException("ACCESS_DENIED", "operations need " + ACCESS + "=unrestricted", null);
            }
            if (id == null || action == null) {
                throw invalid("the body needs an id and an action");
            }
            Action chosen = Action.named(action);
            if (chosen.takesChange() != (change != null)) {
                throw invalid(
                        chosen.takesChange()
                                ? chosen + " needs the id of a parked change. For all of them, use " + chosen + "-all"
                                : chosen + " takes no change");
            }
            Map<String, Object> outcome = perform(chosen, id, change);
            LOG.info("An operator has had " + chosen + " done to subscription '" + id + "'");
            return outcome;
        });
    }

    static RowcastException invalid(String detail) {
        return new RowcastException("INVALID_REQUEST", detail, null);
    }

    private Page page(String after, int limit, boolean failing) {
        List<Listed> found = inventory.page(after, limit + 1, failing, showsValues);
        List<SubscriptionView> views = found.stream()
                .limit(limit)
                .map(listed -> SubscriptionView.of(listed, showsValues))
                .toList();
        return new Page(views, found.size() > limit ? found.get(limit - 1).id() : null);
    }

    private One one(String id, int limit) {
        Listed listed = inventory.find(id);
        List<ParkedView> parked = null;
        try {
            parked = durable.parked(id, limit).stream()
                    .map(change -> ParkedView.of(change, showsValues))
                    .toList();
        } catch (RowcastException e) {
            if (!e.code().equals("NOT_CLAIMED")) {
                throw e;
            }
        }
        return new One(SubscriptionView.of(listed, showsValues), parked);
    }

    private Map<String, Object> perform(Action action, String id, @Nullable String change) {
        return switch (action) {
            case PAUSE -> done(() -> durable.pause(id));
            case RESUME -> done(() -> durable.resume(id));
            case REBUILD -> done(() -> durable.rebuild(id));
            case DELETE -> done(() -> durable.delete(id));
            case DISMISS_GAP -> Map.of("dismissed", durable.dismissGap(id));
            case RETRY -> Map.of("handled", durable.retry(parked(id, change)) ? 1 : 0);
            case RETRY_ALL -> Map.of("handled", durable.retryAll(id));
            case DISCARD -> Map.of("discarded", durable.discard(parked(id, change)) ? 1 : 0);
            case DISCARD_ALL -> Map.of("discarded", durable.discardAll(id));
        };
    }

    private DurableSubscriptions.Parked parked(String id, @Nullable String change) {
        return durable.parked(id, MAX_LIMIT).stream()
                .filter(parked -> parked.change().id().equals(change))
                .findFirst()
                .orElseThrow(() -> new RowcastException(
                        "UNKNOWN_CHANGE", "it is not among the " + MAX_LIMIT + " oldest parked changes", null));
    }

    private static Map<String, Object> done(Runnable operation) {
        operation.run();
        return Map.of();
    }

    private static WebEndpointResponse<Object> answer(Supplier<Object> operation) {
        try {
            return new WebEndpointResponse<>(operation.get());
        } catch (RowcastException e) {
            return new WebEndpointResponse<>(Map.of("code", e.code(), "detail", e.detail()), statusOf(e.code()));
        }
    }

    private static int statusOf(String code) {
        return switch (code) {
            case "INVALID_REQUEST" -> 400;
            case "ACCESS_DENIED" -> 403;
            case "UNKNOWN_SUBSCRIPTION", "UNKNOWN_CHANGE" -> 404;
            case "UNAVAILABLE", "TIMEOUT", "INTERRUPTED" -> 503;
            default -> 409;
        };
    }

    /** Subscriptions in the order of their ids, and what to give as {@code after} if there are more. */
    public record Page(
            List<SubscriptionView> subscriptions, @Nullable String next) {}

    /** A subscription, with its parked changes if a listener has claimed it. */
    public record One(
            SubscriptionView subscription, @Nullable List<ParkedView> parked) {}
}
