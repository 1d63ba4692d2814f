package io.rowcast.internal.dialect.postgres.access;

import java.util.Set;

/**
 * A role.
 *
 * @param inherits the roles whose privileges it has directly
 * @param memberOf the roles of which it is a direct member, which matters only to {@code pg_has_role}
 */
record Role(boolean superuser, boolean bypassesRowSecurity, Set<String> inherits, Set<String> memberOf) {

    /** Everybody, as a grantee. No role can have this name. */
    static final String PUBLIC = "public";

    static final String READ_ALL_DATA = "pg_read_all_data";
    static final String WRITE_ALL_DATA = "pg_write_all_data";
    static final String DATABASE_OWNER = "pg_database_owner";

    /** From this version, each grant of a role says whether it is inherited. */
    static final int INHERITS_BY_GRANT = 16;

    Role {
        inherits = Set.copyOf(inherits);
        memberOf = Set.copyOf(memberOf);
    }
}
