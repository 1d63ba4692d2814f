package io.rowcast.spring.internal.http;

import jakarta.servlet.http.HttpServletRequest;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.security.Principal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Who made a request.
 *
 * @param name the principal's, or null without one. Spring Security does not give its anonymous user as a principal
 * @param address where the request came from
 */
record Requester(@Nullable String name, String address) {

    static Requester of(HttpServletRequest request) {
        Principal principal = request.getUserPrincipal();
        return new Requester(principal == null ? null : principal.getName(), request.getRemoteAddr());
    }

    /** An anonymous client's address may change as it reconnects, so only the secret id guards its subscription. */
    boolean isSameAs(Requester other) {
        return Objects.equals(name, other.name);
    }

    /** What the stored ids of its durable subscriptions start with. No scope starts with another. This form is stored. */
    String scope() {
        return name == null ? "anonymous/" : "user=" + URLEncoder.encode(name, StandardCharsets.UTF_8) + "/";
    }

    /** What its subscriptions are counted under. */
    String account() {
        return name == null ? "address " + address : "principal " + name;
    }
}
