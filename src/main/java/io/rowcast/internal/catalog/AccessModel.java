package io.rowcast.internal.catalog;

import java.util.List;
import java.util.Set;

/** A database's roles, grants and policies at one moment. Immutable. Equal if none of them has changed. */
public interface AccessModel {

    /** What a role may read of a table when a query names it. An unknown role or table is denied. */
    TableAccess access(String role, TableDefinition table);

    /** The same for all columns of a view, a partition or a table that the catalog need not have. */
    default TableAccess access(String role, QualifiedName relation) {
        return new TableAccess(null, List.of(), null, "");
    }

    /** Those on which row security is enabled, in a fixed order. */
    default List<QualifiedName> securedTables() {
        return List.of();
    }

    /** The custom settings that policies, or the functions that they call, may read by name. */
    default Set<String> settings() {
        return Set.of();
    }

    /** Whether each new session of Rowcast's has a value for a custom setting. */
    default boolean hasDefault(String setting) {
        return false;
    }

    /** Whether row security is enabled on a table, or on one that a view reads, whoever is exempt. */
    boolean hasRowSecurity(QualifiedName table);

    /** Whether it is a plain view, which has no rows of its own. */
    boolean isView(QualifiedName table);

    /** The other tables and views that the policies of a table read, for any role and at any depth. */
    List<QualifiedName> tablesOfPolicies(QualifiedName table);
}
