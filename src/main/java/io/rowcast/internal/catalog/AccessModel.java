package io.rowcast.internal.catalog;

/** A database's roles, grants and policies at one moment. Immutable. Equal if none of them has changed. */
public interface AccessModel {

    /** What a role may read of a table when a query names it. An unknown role or table is denied. */
    TableAccess access(String role, TableDefinition table);

    /** Whether row security is enabled on a table, or on one that a view reads, whoever is exempt. */
    boolean hasRowSecurity(QualifiedName table);
}
