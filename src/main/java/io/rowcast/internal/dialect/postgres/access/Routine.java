package io.rowcast.internal.dialect.postgres.access;

import io.rowcast.internal.catalog.RowRule;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A user's function that a policy or view calls.
 *
 * @param function what a rule says of it to a role that may call it
 * @param runsAs its owner, if it is SECURITY DEFINER
 * @param boundLate whether its body is a string, whose names are looked up at each call, with the caller's privileges
 */
record Routine(
        RowRule.Function function,
        Set<String> executors,
        @Nullable String runsAs,
        boolean boundLate,
        String definition,
        Uses uses) {

    Routine {
        executors = Set.copyOf(executors);
    }
}
