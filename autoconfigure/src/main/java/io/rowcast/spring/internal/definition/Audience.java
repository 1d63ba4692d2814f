package io.rowcast.spring.internal.definition;

import io.rowcast.Caller;
import org.jspecify.annotations.Nullable;

/**
 * On whose behalf a subscription reads.
 *
 * @param caller null for the application
 * @param isStated whether anybody has said so. If not, it may read no table with row security
 */
public record Audience(@Nullable Caller caller, boolean isStated) {

    public static final Audience UNSTATED = new Audience(null, false);
    public static final Audience APPLICATION = new Audience(null, true);

    public static Audience of(Caller caller) {
        return new Audience(caller, true);
    }

    /** Whether a change of grants or policies can take anything from it. */
    public boolean dependsOnRules() {
        return !equals(APPLICATION);
    }
}
