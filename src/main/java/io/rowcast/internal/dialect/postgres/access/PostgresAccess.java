package io.rowcast.internal.dialect.postgres.access;

import io.rowcast.internal.catalog.AccessModel;
import io.rowcast.internal.catalog.ColumnDefinition;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.TableAccess;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.postgres.catalog.PostgresNames;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * What decides who may read what in one database.
 *
 * @param schemaUsers the grantees of USAGE
 * @param routines by signature
 * @param settings as {@link AccessModel#settings}
 * @param defaults the custom settings for which each new session has a value
 */
record PostgresAccess(
        Map<String, Role> roles,
        Map<String, Set<String>> schemaUsers,
        Map<QualifiedName, Relation> relations,
        Map<String, Routine> routines,
        Set<String> settings,
        Set<String> defaults)
        implements AccessModel {

    // Not Map.copyOf, whose probing is slow for thousands of names that differ only in a number.
    PostgresAccess {
        roles = Collections.unmodifiableMap(new HashMap<>(roles));
        schemaUsers = Collections.unmodifiableMap(new HashMap<>(schemaUsers));
        relations = Collections.unmodifiableMap(new HashMap<>(relations));
        routines = Collections.unmodifiableMap(new HashMap<>(routines));
        settings = Set.copyOf(settings);
        defaults = Set.copyOf(defaults);
    }

    @Override
    public TableAccess access(String role, TableDefinition table) {
        return access(
                role,
                table.name(),
                table.columns().stream().map(ColumnDefinition::name).toList());
    }

    @Override
    public TableAccess access(String role, QualifiedName name) {
        Relation relation = relations.get(name);
        return access(
                role,
                name,
                relation == null
                        ? List.of()
                        : relation.columns().keySet().stream().sorted().toList());
    }

    @Override
    public List<QualifiedName> securedTables() {
        return relations.entrySet().stream()
                .filter(relation -> relation.getValue().security() != null)
                .map(Map.Entry::getKey)
                .sorted(Uses.BY_NAME)
                .toList();
    }

    private TableAccess access(String role, QualifiedName name, List<String> columnNames) {
        Relation relation = relations.get(name);
        if (!roles.containsKey(role)) {
            return denied("role " + PostgresNames.quoted(role) + " does not exist. Create it, then run: "
                    + grantSelect(name, role));
        }
        if (relation == null) {
            return denied("table " + name + " does not exist. Create it, then run: " + grantSelect(name, role));
        }
        Privileges privileges = privileges(role);
        List<Integer> columns = IntStream.range(0, columnNames.size())
                .filter(i -> privileges.mayRead(relation, columnNames.get(i)))
                .boxed()
                .toList();
        List<String> missing = new ArrayList<>();
        if (!privileges.mayUse(name.schema())) {
            missing.add("GRANT USAGE ON SCHEMA " + PostgresNames.quoted(name.schema()) + " TO "
                    + PostgresNames.quoted(role));
        }
        if (columns.isEmpty() && !privileges.mayReadAll(relation)) {
            missing.add(grantSelect(name, role));
        }
        if (!missing.isEmpty()) {
            return denied("role " + PostgresNames.quoted(role) + " may not read " + name + ". Run: "
                    + String.join("; ", missing));
        }
        return new Reading(this, privileges).of(name, relation, columns);
    }

    @Override
    public boolean hasRowSecurity(QualifiedName table) {
        return reach(table, this::readByView).stream()
                .map(relations::get)
                .anyMatch(relation -> relation != null && relation.security() != null);
    }

    @Override
    public boolean hasDefault(String setting) {
        return defaults.contains(setting);
    }

    @Override
    public boolean isView(QualifiedName table) {
        Relation relation = relations.get(table);
        return relation != null && relation.view() != null;
    }

    @Override
    public List<QualifiedName> tablesOfPolicies(QualifiedName table) {
        return reach(table, this::readWith).stream()
                .filter(name -> !name.equals(table))
                .sorted(Uses.BY_NAME)
                .toList();
    }

    Privileges privileges(String role) {
        Role found = roles.get(role);
        return new Privileges(
                role,
                found != null && found.superuser(),
                found != null && found.bypassesRowSecurity(),
                rolesOf(role, Role::inherits),
                schemaUsers);
    }

    /** The role itself, PUBLIC, and the roles that it reaches by such links. */
    Set<String> rolesOf(String role, Function<Role, Set<String>> links) {
        Set<String> found = reach(role, name -> roles.containsKey(name) ? links.apply(roles.get(name)) : Set.of());
        found.add(Role.PUBLIC);
        return found;
    }

    @Override
    public String toString() {
        return "the access of " + roles.size() + " roles to " + relations.size() + " tables";
    }

    private List<QualifiedName> readByView(QualifiedName name) {
        Relation relation = relations.get(name);
        Relation.View view = relation == null ? null : relation.view();
        return view == null ? List.of() : view.uses().relations();
    }

    /** What its definition, its policies and their functions name. */
    private List<QualifiedName> readWith(QualifiedName name) {
        Relation relation = relations.get(name);
        if (relation == null) {
            return List.of();
        }
        Uses own = relation.view() == null ? Uses.NOTHING : relation.view().uses();
        Set<Policy> policies =
                relation.security() == null ? Set.of() : relation.security().policies();
        return reach(policies.stream().map(Policy::uses).reduce(own, Uses::and), this::calledBy).stream()
                .flatMap(uses -> uses.relations().stream())
                .toList();
    }

    private List<Uses> calledBy(Uses uses) {
        return uses.routines().stream()
                .map(signature ->
                        Objects.requireNonNull(routines.get(signature)).uses())
                .toList();
    }

    private static <T> Set<T> reach(T start, Function<T, Collection<T>> next) {
        Set<T> seen = new HashSet<>(List.of(start));
        Deque<T> waiting = new ArrayDeque<>(seen);
        while (!waiting.isEmpty()) {
            next.apply(waiting.pop()).stream().filter(seen::add).forEach(waiting::add);
        }
        return seen;
    }

    static String grantSelect(QualifiedName table, String role) {
        return "GRANT SELECT ON " + PostgresNames.quoted(table.schema()) + "." + PostgresNames.quoted(table.name())
                + " TO " + PostgresNames.quoted(role);
    }

    private static TableAccess denied(String why) {
        return new TableAccess(why, List.of(), null, "");
    }
}
