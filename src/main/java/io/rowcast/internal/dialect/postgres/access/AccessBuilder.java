package io.rowcast.internal.dialect.postgres.access;

import io.rowcast.internal.catalog.OwnTables;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.RowRule;
import io.rowcast.internal.dialect.postgres.catalog.WrittenName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** Collects what a reader finds, and leaves out what cannot matter, so that a change to that leaves the model equal. */
final class AccessBuilder {

    /** Any string that could be one, since a function may pass it on to {@code current_setting}. */
    private static final Pattern SETTING = Pattern.compile("'([\\p{L}_][\\p{L}\\w$]*+\\.[\\p{L}\\w$.]++)'");

    final Map<String, Role> roles = new HashMap<>();
    final Map<String, Set<String>> schemaUsers = new HashMap<>();
    final Map<QualifiedName, Relation> relations = new HashMap<>();

    final Set<String> defaults = new HashSet<>();

    /** By signature. */
    final Map<String, RoutineSource> sources = new HashMap<>();

    private final List<String> searchPath;

    AccessBuilder(List<String> searchPath) {
        this.searchPath = searchPath;
    }

    PostgresAccess build() {
        relations.keySet().removeIf(name -> OwnTables.include(name.name()));
        Deque<String> called = new ArrayDeque<>();
        Set<String> schemas = new HashSet<>();
        Set<String> settings = new HashSet<>();
        boolean asksForRoles = false;
        for (Map.Entry<QualifiedName, Relation> entry : relations.entrySet()) {
            schemas.add(entry.getKey().schema());
            Relation.RowSecurity security = entry.getValue().security();
            for (Policy policy : security == null ? Set.<Policy>of() : security.policies()) {
                called.addAll(policy.uses().routines());
                asksForRoles |= Reading.asksForRoles(policy.using());
                settings.addAll(settingsIn(policy.using()));
            }
            Relation.View view = entry.getValue().view();
            if (view != null) {
                called.addAll(view.uses().routines());
                asksForRoles |= Reading.asksForRoles(view.definition());
            }
        }
        Map<String, Routine> routines = new HashMap<>();
        while (!called.isEmpty()) {
            String signature = called.pop();
            if (!routines.containsKey(signature)) {
                Routine routine = routine(Objects.requireNonNull(sources.get(signature)));
                routines.put(signature, routine);
                called.addAll(routine.uses().routines());
                schemas.add(routine.function().name().schema());
                asksForRoles |= Reading.asksForRoles(routine.definition());
                settings.addAll(settingsIn(routine.definition()));
            }
        }
        if (!asksForRoles) {
            roles.replaceAll(
                    (name, role) -> new Role(role.superuser(), role.bypassesRowSecurity(), role.inherits(), Set.of()));
        }
        schemaUsers.keySet().retainAll(schemas);
        return new PostgresAccess(roles, schemaUsers, relations, routines, settings, defaults);
    }

    private static List<String> settingsIn(String text) {
        return SETTING.matcher(text)
                .results()
                .map(match -> match.group(1).toLowerCase(Locale.ROOT))
                .toList();
    }

    private Routine routine(RoutineSource source) {
        SqlText text = SqlText.of(source.source());
        String body = source.plain() && source.runsAs() == null ? text.onlySelect() : null;
        return new Routine(
                new RowRule.Function(source.name(), source.onSearchPath(), body, source.returnType()),
                source.executors(),
                source.runsAs(),
                source.boundLate(),
                source.declaration() + "\n" + source.source(),
                source.boundLate() ? source.bound().and(named(text, source.ownPath())) : source.bound());
    }

    /** The server records nothing about a body in a string, so whatever a name in it may mean counts. */
    private Uses named(SqlText text, boolean ownPath) {
        List<QualifiedName> tables = new ArrayList<>();
        for (SqlText.Source source : text.relations()) {
            relations.keySet().stream()
                    .filter(name -> mayMean(source.name(), name, ownPath))
                    .forEach(tables::add);
        }
        List<String> signatures = new ArrayList<>();
        for (SqlText.Call call : text.calls()) {
            sources.forEach((signature, source) -> {
                if (mayMean(call.name(), source.name(), ownPath)
                        && call.fits(source.requiredArguments(), source.arguments())) {
                    signatures.add(signature);
                }
            });
        }
        return new Uses(tables, signatures, null);
    }

    private boolean mayMean(WrittenName written, QualifiedName name, boolean ownPath) {
        return written.name().equals(name.name())
                && (written.schema() == null
                        ? ownPath || searchPath.contains(name.schema())
                        : name.schema().equals(written.schema()));
    }
}
