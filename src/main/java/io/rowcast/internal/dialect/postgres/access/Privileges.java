package io.rowcast.internal.dialect.postgres.access;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one role may do.
 *
 * @param held the grantees whose privileges it has
 */
record Privileges(
        String role,
        boolean superuser,
        boolean bypassesRowSecurity,
        Set<String> held,
        Map<String, Set<String>> schemaUsers) {

    boolean mayUse(String schema) {
        return held.contains(Role.READ_ALL_DATA)
                || held.contains(Role.WRITE_ALL_DATA)
                || isAmong(schemaUsers.getOrDefault(schema, Set.of()));
    }

    boolean mayReadAll(Relation relation) {
        return held.contains(Role.READ_ALL_DATA) || isAmong(relation.readers());
    }

    boolean mayRead(Relation relation, String column) {
        Set<String> readers = relation.columns().get(column);
        return readers != null && (mayReadAll(relation) || isAmong(readers));
    }

    boolean mayCall(Routine routine) {
        return isAmong(routine.executors());
    }

    /** The policies that filter its reads, in a fixed order; null if it reads every row. */
    @Nullable
    List<Policy> policies(Relation relation) {
        Relation.RowSecurity security = relation.security();
        if (security == null || superuser || bypassesRowSecurity || held.contains(security.exemptOwner())) {
            return null;
        }
        List<Policy> policies = security.policies().stream()
                .filter(policy -> isAmong(policy.roles()))
                .sorted(Comparator.comparing(Policy::using).thenComparing(Policy::permissive))
                .toList();
        // Without a permissive one, the server does not look at the others.
        return policies.stream().anyMatch(Policy::permissive) ? policies : List.of();
    }

    private boolean isAmong(Set<String> grantees) {
        return superuser
                || (held.size() < grantees.size()
                        ? held.stream().anyMatch(grantees::contains)
                        : grantees.stream().anyMatch(held::contains));
    }
}
