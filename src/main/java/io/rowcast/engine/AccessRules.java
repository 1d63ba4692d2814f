package io.rowcast.engine;

import io.rowcast.Caller;
import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.AccessModel;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.TableAccess;
import io.rowcast.internal.read.RereadPlan;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A database's roles, grants and row security policies at one moment. A change of them makes no row change, so read them again
 * at intervals. Equal if none has changed. Immutable and thread-safe.
 */
public final class AccessRules {
    private static final int MAX_REMEMBERED_ROLES = 1024;

    private final Catalog catalog;
    private final AccessModel model;
    private final ApplicationRules application;
    private final Map<@Nullable String, RoleRules> roles = new LinkedHashMap<>(16, 0.75f, true);

    private AccessRules(Catalog catalog, AccessModel model) {
        this(catalog, model, new ApplicationRules(catalog, Map.of()));
    }

    private AccessRules(Catalog catalog, AccessModel model, ApplicationRules application) {
        this.application = application;
        this.catalog = catalog;
        this.model = model;
    }

    /** Reads those of the catalog's live database. The connection stays open. */
    public static AccessRules read(Catalog catalog, Connection connection) throws SQLException {
        return new AccessRules(catalog, catalog.dialect().readAccess(connection, catalog.schema()));
    }

    /**
     * Reads those that a script leaves behind. It must create the roles, and may create the catalog's tables or take them for
     * granted. What it does not grant is denied.
     *
     * @throws RowcastException with the code {@code INVALID_DDL} and the line, if it is not clear what a statement
     *     does to who may read what
     */
    public static AccessRules fromDdl(Catalog catalog, String ddl) {
        return new AccessRules(catalog, catalog.dialect().readAccessDdl(ddl, catalog.schema()));
    }

    /**
     * These with a read rule that the database does not know. A caller reads only the rows that both allow.
     *
     * @param rule gives a SELECT of the rows that a caller may read. It names the table first, and has no other clauses than
     *     FROM and WHERE. Its select list is ignored, and no read rule applies inside it. It is asked once for a request that
     *     reads the table; if it throws or gives null, that is refused with {@code ACCESS_DENIED}
     * @throws IllegalArgumentException if the table has one already
     * @throws RowcastException if it is a view or a partition, or its changes cannot be followed for another reason
     */
    public AccessRules withRule(Table table, Function<Caller, Query> rule) {
        return new AccessRules(catalog, model, application.with(table, rule));
    }

    /** Whether a table has a {@linkplain #withRule read rule}, or is a partition of one that has. */
    boolean hasRule(Table table) {
        return application.covers(table);
    }

    /** Whether a table has a read rule or row security, whoever is exempt from it. */
    boolean isProtected(Table table) {
        return hasRule(table) || hasRowSecurity(table);
    }

    /** Whether any table {@linkplain #isProtected is protected}. */
    boolean protectsAnyTable() {
        return !application.tables().isEmpty() || !model.securedTables().isEmpty();
    }

    /** Whether policies decide which rows of a table a role sees. They do not if it is exempt, or may read none. */
    boolean filters(String role, Table table) {
        return of(role).access(table.definition()).rule() != null;
    }

    /**
     * Sums up what a role may read of some tables. It stays the same across restarts, until a grant or a policy that bears on that
     * has changed.
     *
     * @param role null for a caller without one
     */
    long digest(@Nullable String role, Collection<Table> tables) {
        RoleRules own = of(role);
        String text = tables.stream()
                .map(table -> {
                    TableAccess access = own.access(table.definition());
                    List<String> hidden = IntStream.range(0, table.columns().size())
                            .filter(column -> !access.columns().contains(column))
                            .mapToObj(column -> table.columns().get(column).name())
                            .toList();
                    return table + " " + access.denial() + " " + hidden + " " + access.rule() + access.basis();
                })
                .sorted()
                .collect(Collectors.joining("\0"));
        return Fingerprints.ofText(text);
    }

    /** The other tables that the policies of a table read, for any role and at any depth. Views give way to their tables. */
    List<Table> tablesReadByPolicies(Table table) {
        return model.tablesOfPolicies(table.definition().name()).stream()
                .flatMap(name -> catalog.findTable(name.schema(), name.name()).stream())
                .filter(this::hasOwnRows)
                .toList();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof AccessRules that && model.equals(that.model) && application.equals(that.application);
    }

    @Override
    public int hashCode() {
        return model.hashCode();
    }

    boolean hasRowSecurity(Table table) {
        return model.hasRowSecurity(table.definition().name());
    }

    /** How an inspected query reaches row security other than in the tables whose changes it needs; null if it does not. */
    @Nullable
    String rowSecurityBehind(RereadPlan plan) {
        for (QualifiedName detour : plan.detours()) {
            if (model.hasRowSecurity(detour)) {
                return detour + (model.isView(detour) ? " reads a table with" : " has") + " row security";
            }
        }
        return plan.readsUnknownTables() && !model.securedTables().isEmpty()
                ? "the query calls a function that may read a table with row security"
                : null;
    }

    /** What a role may read of an inspected query's detours, and of all that its functions may reach, as a stable text. */
    String describeBehind(RereadPlan plan, @Nullable String role) {
        if (role == null) {
            return "";
        }
        StringBuilder text = new StringBuilder();
        Stream.concat(plan.detours().stream(), plan.readsUnknownTables() ? model.securedTables().stream() : Stream.of())
                .forEach(name -> {
                    TableAccess access = model.access(role, name);
                    if (access.denial() == null) {
                        text.append(" " + name + " " + access.rule() + access.basis());
                    }
                });
        return text.toString();
    }

    Set<String> settings() {
        return model.settings();
    }

    boolean hasDefault(String setting) {
        return model.hasDefault(setting);
    }

    ApplicationRules application() {
        return application;
    }

    boolean hasOwnRows(Table table) {
        return !model.isView(table.definition().name());
    }

    synchronized RoleRules of(@Nullable String role) {
        RoleRules rules = roles.computeIfAbsent(role, first -> new RoleRules(catalog.analyzer(), model, role));
        if (roles.size() > MAX_REMEMBERED_ROLES) {
            roles.remove(roles.keySet().iterator().next());
        }
        return rules;
    }
}
