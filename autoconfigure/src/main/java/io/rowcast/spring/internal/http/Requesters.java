package io.rowcast.spring.internal.http;

import io.rowcast.Caller;
import io.rowcast.RowcastException;
import io.rowcast.spring.CallerResolver;
import jakarta.servlet.http.HttpServletRequest;
import java.security.Principal;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Finds out who made a request, as whom it reads, and until when. */
public final class Requesters {

    private final CallerResolver resolver;

    public Requesters(CallerResolver resolver) {
        this.resolver = resolver;
    }

    /** Spring Security does not give its anonymous user as a principal, and a token without a subject has no name. */
    Requester of(HttpServletRequest request) {
        Principal principal = request.getUserPrincipal();
        BearerToken token = BearerToken.of(principal);
        Instant expiry = token == null ? null : token.expiresAt();
        if (principal == null || !StringUtils.hasLength(principal.getName())) {
            return new Requester(null, request.getRemoteAddr(), Requester.NOBODY, unexpired(expiry));
        }
        try {
            expiry = unexpired(earlier(expiry, resolver.expiresAt(request)));
            Caller caller = Objects.requireNonNullElse(resolver.resolve(request), Requester.NOBODY);
            return new Requester(principal.getName(), request.getRemoteAddr(), caller, expiry);
        } catch (RowcastException refusal) {
            throw Problem.of(refusal);
        }
    }

    /** Spring Security takes a token for another minute, in which each reconnect would get a stream that ends at once. */
    private static @Nullable Instant unexpired(@Nullable Instant expiry) {
        if (expiry != null && !Instant.now().isBefore(expiry)) {
            throw Problem.unauthenticated("the login expired at " + expiry);
        }
        return expiry;
    }

    private static @Nullable Instant earlier(@Nullable Instant one, @Nullable Instant other) {
        return one == null || (other != null && other.isBefore(one)) ? other : one;
    }
}
