package io.rowcast.engine;

import io.rowcast.Caller;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.TableAccess;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.compile.RowRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.read.ReadStatement;
import io.rowcast.internal.read.RereadPlan;
import java.util.ArrayList;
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
 * @param applied the application's rules for the query's own tables. None until then
 * @param behind the rules of the views, partitions and functions through which an inspected query reads; else empty
 * @param written what the query would be registered as without a caller; null if it has been inspected or not planned
 */
record Viewer(
        Caller caller,
        AccessRules rules,
        Map<Table, TableAccess> access,
        AppliedRules applied,
        String behind,
        @Nullable Object written) {

    private static final String RULED_REALM = "ruled ";

    static Viewer of(Caller caller, AccessRules rules) {
        return new Viewer(caller, rules, Map.of(), new AppliedRules(rules.application(), caller), "", null);
    }

    RoleRules role() {
        return rules.of(caller.role());
    }

    /** Its role's policies and the application's rules together. */
    RowRules rowRules() {
        return applied.beside(role());
    }

    /** As it reads its memberships: the application's rules do not apply inside a rule or a policy. */
    Viewer insideRules() {
        return applied.isEmpty() ? this : new Viewer(caller, rules, access, applied.on(List.of()), behind, written);
    }

    /** As it reads rows that are held in a realm. */
    Viewer in(String realm) {
        return realm.startsWith(RULED_REALM) ? this : insideRules();
    }

    /** With the application's rules, which the database does not know. */
    ReadStatement restrict(ReadStatement statement) {
        return applied.restrict(statement, role());
    }

    /**
     * With its access to these tables, and to those that their rules and policies read.
     *
     * @param inspected what the database says that the query reads, if it was asked
     */
    Viewer reading(Collection<Table> tables, Catalog catalog, @Nullable Object query, @Nullable RereadPlan inspected) {
        RoleRules role = role();
        AppliedRules given = applied.on(tables);
        List<Table> read = new ArrayList<>(tables);
        if (inspected == null) {
            read.addAll(given.tablesNamed());
        } else {
            given.requireEnforcedIn(inspected);
            inspected.tablesOfRules().forEach(table -> read.add(catalog.table(table)));
        }
        Map<Table, TableAccess> all = new LinkedHashMap<>();
        for (Table table : read) {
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
        String beyond = inspected == null ? "" : rules.describeBehind(inspected, caller.role());
        return new Viewer(caller, rules, all, given, beyond, query);
    }

    boolean hasRule() {
        return !applied.isEmpty() || access.values().stream().anyMatch(table -> table.rule() != null);
    }

    /** Whether a policy runs code of the user's, which may read any table. */
    boolean callsFunctions() {
        return access.values().stream()
                .flatMap(table -> Stream.ofNullable(table.rule()))
                .anyMatch(rule -> !rule.functions().isEmpty() || rule.obstacle() != null);
    }

    /** Without a role, the database reads as the application, and may apply no policy at all. */
    void requireRoleFor(RereadPlan inspected) {
        if (caller.role() != null) {
            return;
        }
        List<TableDefinition> tables = new ArrayList<>(inspected.tablesOfRules());
        inspected.triggers().forEach(trigger -> tables.add(trigger.table()));
        for (TableDefinition table : tables) {
            String denial = role().access(table).denial();
            if (denial != null) {
                throw ErrorCode.ACCESS_DENIED.exception(denial);
            }
        }
        String secured = rules.rowSecurityBehind(inspected);
        if (secured != null) {
            throw ErrorCode.ACCESS_DENIED.exception(secured + ", and the caller has no database role");
        }
    }

    /** Whether it reads the same under other rules. Only the database knows all that an inspected query depends on. */
    boolean isCurrent(AccessRules newer) {
        if (written == null) {
            return rules.equals(newer);
        }
        RoleRules role = newer.of(caller.role());
        return rules.application().equals(newer.application())
                && access.entrySet().stream()
                        .allMatch(table -> table.getValue()
                                .equals(role.access(table.getKey().definition())));
    }

    /** All that it is, as text that stays the same across restarts. */
    String describe() {
        List<String> tables = access.entrySet().stream()
                .map(table -> table.getKey() + " " + table.getValue().denial() + " " + realmOf(table.getKey()))
                .sorted()
                .toList();
        return caller.role() + " " + caller.settings() + " " + tables + applied.describe() + behind;
    }

    /** Of what {@link AccessRules#digest} cannot know; 0 if there is nothing. */
    long ruleDigest() {
        String text = applied.describe() + behind;
        return text.isEmpty() ? 0 : Fingerprints.ofText(text);
    }

    /** Held rows are shared only by those who read them under the same policies. */
    String realmOf(Table table) {
        TableAccess own = Objects.requireNonNull(access.get(table));
        return (applied.restricts(table) ? RULED_REALM : "") + own.rule() + own.basis();
    }

    boolean mayRead(Table table, Collection<Integer> columns) {
        return Objects.requireNonNull(access.get(table)).columns().containsAll(columns);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Viewer that
                && caller.equals(that.caller)
                && access.equals(that.access)
                && applied.equals(that.applied)
                && behind.equals(that.behind);
    }

    @Override
    public int hashCode() {
        return caller.hashCode();
    }
}
