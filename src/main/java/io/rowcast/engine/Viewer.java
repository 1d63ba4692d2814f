package io.rowcast.engine;

import io.rowcast.Caller;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.TableAccess;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.read.RereadPlan;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A subscription's caller, and what the rules let it read. Equal if they surely see the same. Results are shared only between
 * equal ones, since each is read as its own caller.
 *
 * @param access to each table that the query or a policy reads. Empty until the query has been planned
 * @param written what the query would be registered as without a caller; null if it has been inspected or not planned
 */
record Viewer(
        Caller caller,
        AccessRules rules,
        Map<Table, TableAccess> access,
        @Nullable Object written) {

    RoleRules role() {
        return rules.of(caller.role());
    }

    /** With its access to these tables, and to those that their policies read. */
    Viewer reading(Collection<Table> tables, Catalog catalog, @Nullable Object query) {
        RoleRules role = role();
        Map<Table, TableAccess> all = new LinkedHashMap<>();
        for (Table table : tables) {
            TableAccess own = role.access(table.definition());
            all.put(table, own);
            for (QualifiedName name :
                    own.rule() == null ? List.<QualifiedName>of() : own.rule().tables()) {
                Table other = catalog.findTable(name.schema(), name.name())
                        .orElseThrow(() -> ErrorCode.UNKNOWN_TABLE.exception("a policy of " + table + " reads " + name
                                + ", which the database did not have when its catalog was read. Restart to follow it"));
                all.put(other, role.access(other.definition()));
            }
        }
        return new Viewer(caller, rules, all, query);
    }

    boolean hasRule() {
        return access.values().stream().anyMatch(table -> table.rule() != null);
    }

    /** Whether a policy runs code of the user's, which may read any table. */
    boolean callsFunctions() {
        return access.values().stream()
                .flatMap(table -> Stream.ofNullable(table.rule()))
                .anyMatch(rule -> !rule.functions().isEmpty() || rule.obstacle() != null);
    }

    /** Without a role, the database reads as the application, and may apply no policy at all. */
    void requireRoleFor(RereadPlan inspected, Catalog catalog) {
        if (caller.role() != null) {
            return;
        }
        for (RereadPlan.Trigger trigger : inspected.triggers()) {
            String denial = role().access(trigger.table()).denial();
            if (denial != null) {
                throw ErrorCode.ACCESS_DENIED.exception(denial);
            }
        }
        if (inspected.readsUnknownTables() && catalog.tables().stream().anyMatch(rules::isProtected)) {
            throw ErrorCode.ACCESS_DENIED.exception("the query calls a function that may read a table with row"
                    + " security, and the caller has no database role");
        }
    }

    /** Whether it reads the same under other rules. Only the database knows all that an inspected query depends on. */
    boolean isCurrent(AccessRules newer) {
        if (written == null) {
            return rules.equals(newer);
        }
        RoleRules role = newer.of(caller.role());
        return access.entrySet().stream()
                .allMatch(table ->
                        table.getValue().equals(role.access(table.getKey().definition())));
    }

    /** All that it is, as text that stays the same across restarts. */
    String describe() {
        List<String> tables = access.entrySet().stream()
                .map(table -> table.getKey() + " " + table.getValue().denial() + " " + realmOf(table.getKey()))
                .sorted()
                .toList();
        return caller.role() + " " + caller.settings() + " " + tables;
    }

    /** Held rows are shared only by those who read them under the same policies. */
    String realmOf(Table table) {
        TableAccess own = Objects.requireNonNull(access.get(table));
        return own.rule() + own.basis();
    }

    boolean mayRead(Table table, Collection<Integer> columns) {
        return Objects.requireNonNull(access.get(table)).columns().containsAll(columns);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Viewer that && caller.equals(that.caller) && access.equals(that.access);
    }

    @Override
    public int hashCode() {
        return caller.hashCode();
    }
}
