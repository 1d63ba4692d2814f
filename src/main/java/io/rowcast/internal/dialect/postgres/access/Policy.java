package io.rowcast.internal.dialect.postgres.access;

import java.util.Set;

/** A policy for SELECT or ALL that has a USING clause. */
record Policy(boolean permissive, Set<String> roles, String using, Uses uses) {

    Policy {
        roles = Set.copyOf(roles);
    }
}
