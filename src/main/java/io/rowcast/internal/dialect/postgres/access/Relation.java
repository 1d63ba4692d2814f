package io.rowcast.internal.dialect.postgres.access;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table or view.
 *
 * @param readers the grantees of SELECT on the whole of it
 * @param columns every column, with the grantees of SELECT on it alone
 * @param security null unless row security is enabled
 * @param view null unless it is a view that is not materialized
 */
record Relation(
        Set<String> readers,
        Map<String, Set<String>> columns,
        @Nullable RowSecurity security,
        @Nullable View view) {

    Relation {
        readers = Set.copyOf(readers);
        columns = Map.copyOf(columns);
    }

    /** Under FORCE, no owner is exempt. */
    record RowSecurity(@Nullable String exemptOwner, Set<Policy> policies) {
        RowSecurity {
            policies = Set.copyOf(policies);
        }
    }

    /** It reads as its owner or, if that is null, as its invoker. */
    record View(@Nullable String readsAs, String definition, Uses uses) {}
}
