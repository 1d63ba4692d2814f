package io.rowcast.spring.internal.http;

import io.rowcast.Caller;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Who made a request.
 *
 * @param name the principal's, or null without one
 * @param address where the request came from
 * @param caller as whom it reads
 * @param expiry when its login ends, or null
 */
record Requester(
        @Nullable String name,
        String address,
        Caller caller,
        @Nullable Instant expiry) {

    /** Without a role, it is refused on a table with row security, also on one that gains that later. */
    static final Caller NOBODY = new Caller(null, Map.of());

    /** An anonymous client's address may change as it reconnects, so only the secret id guards its subscription. */
    boolean isSameAs(Requester other) {
        return Objects.equals(name, other.name) && caller.equals(other.caller);
    }

    /**
     * What the stored ids of its durable subscriptions start with. No scope starts with another. This form is stored. It leaves
     * the caller out, so that a principal whose claims have changed can still delete what it made.
     */
    String scope() {
        return name == null ? "anonymous/" : "user=" + URLEncoder.encode(name, StandardCharsets.UTF_8) + "/";
    }

    /** What its subscriptions are counted under. */
    String account() {
        return name == null ? "address " + address : "principal " + name;
    }
}
