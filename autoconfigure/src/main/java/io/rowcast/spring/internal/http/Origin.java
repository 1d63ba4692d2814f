package io.rowcast.spring.internal.http;

import io.rowcast.spring.internal.live.Feed;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How a subscription came about.
 *
 * @param request for one that a stream's own request made, what another request must equal to resume it; else null
 * @param feeds opens its query again. Null for a controller's, which only that controller may give access to
 * @param requestBytes the size of the body or query string that its query came in
 */
record Origin(@Nullable Object request, @Nullable Supplier<Feed> feeds, int requestBytes) {

    /** Whether it is kept without a reader only in case that reader comes back. */
    boolean isImplicit() {
        return request != null;
    }
}
