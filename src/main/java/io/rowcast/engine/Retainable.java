package io.rowcast.engine;

import io.rowcast.internal.compile.RetainedQuery;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a subscription of tier RETAIN asks for. Equal if one result can serve both.
 *
 * @param quota in bytes
 * @param memberships null unless its caller's rules have some. The query is then compiled with all of them empty
 */
record Retainable(
        RetainedQuery compiled,
        long quota,
        @Nullable Viewer viewer,
        @Nullable Memberships memberships) {

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Retainable that
                && quota == that.quota
                && Objects.equals(viewer, that.viewer)
                && compiled.identity().equals(that.compiled.identity());
    }

    @Override
    public int hashCode() {
        return compiled.identity().hashCode() + Objects.hashCode(viewer);
    }
}
