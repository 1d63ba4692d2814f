package io.rowcast.engine;

import io.rowcast.internal.compile.RetainedQuery;
import org.jspecify.annotations.Nullable;

/**
 * What a subscription of tier RETAIN asks for. Equal if one result can serve both.
 *
 * @param quota in bytes
 */
record Retainable(RetainedQuery compiled, long quota) {

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Retainable that
                && quota == that.quota
                && compiled.identity().equals(that.compiled.identity());
    }

    @Override
    public int hashCode() {
        return compiled.identity().hashCode();
    }
}
