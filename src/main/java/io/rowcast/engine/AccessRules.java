package io.rowcast.engine;

import io.rowcast.internal.catalog.AccessModel;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A database's roles, grants and row security policies at one moment. A change of them makes no row change, so read them again
 * at intervals. Equal if none has changed. Immutable and thread-safe.
 */
public final class AccessRules {
    private static final int MAX_REMEMBERED_ROLES = 1024;

    private final Catalog catalog;
    private final AccessModel model;
    private final Map<@Nullable String, RoleRules> roles = new LinkedHashMap<>(16, 0.75f, true);

    private AccessRules(Catalog catalog, AccessModel model) {
        this.catalog = catalog;
        this.model = model;
    }

    /** Reads those of the catalog's live database. The connection stays open. */
    public static AccessRules read(Catalog catalog, Connection connection) throws SQLException {
        return new AccessRules(catalog, catalog.dialect().readAccess(connection, catalog.schema()));
    }

    /** Whether row security is enabled on a table, whoever is exempt from it. */
    public boolean isProtected(Table table) {
        return model.hasRowSecurity(table.definition().name());
    }

    /** Whether policies decide which rows of a table a role sees. They do not if it is exempt, or may read none. */
    public boolean filters(String role, Table table) {
        return of(role).access(table.definition()).rule() != null;
    }

    /** The other tables that the policies of a table read, for any role and at any depth. */
    public List<Table> tablesReadByPolicies(Table table) {
        return model.tablesOfPolicies(table.definition().name()).stream()
                .flatMap(name -> catalog.findTable(name.schema(), name.name()).stream())
                .toList();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof AccessRules that && model.equals(that.model);
    }

    @Override
    public int hashCode() {
        return model.hashCode();
    }

    synchronized RoleRules of(@Nullable String role) {
        RoleRules rules = roles.computeIfAbsent(role, first -> new RoleRules(catalog.analyzer(), model, role));
        if (roles.size() > MAX_REMEMBERED_ROLES) {
            roles.remove(roles.keySet().iterator().next());
        }
        return rules;
    }
}
