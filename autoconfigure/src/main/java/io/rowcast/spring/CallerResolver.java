package io.rowcast.spring;

import io.rowcast.Caller;
import io.rowcast.RowcastException;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Says as whom an HTTP request reads. The routes subscribe as that caller, and a controller gets it as an argument of type {@link
 * Caller}. A bean of this type replaces the default, which {@code rowcast.security} configures.
 *
 * <p>It is asked on the request's thread, and only about a request that has a principal.
 */
@FunctionalInterface
public interface CallerResolver {

    /**
     * Gives the caller, which must be equal for requests that are to resume each other's streams.
     *
     * @return null if there is none. Like an anonymous one, the request then gets nothing from a table with row security
     * @throws RowcastException with the code {@code ACCESS_DENIED}, to answer 403 with its detail
     */
    @Nullable
    Caller resolve(HttpServletRequest request);

    /** When the request's login ends, and its stream with it. Null for never. A bearer token's expiry counts anyway. */
    default @Nullable Instant expiresAt(HttpServletRequest request) {
        return null;
    }
}
