package io.rowcast.internal.dialect.postgres.access;

import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.RowRule;
import io.rowcast.internal.catalog.TableAccess;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows one role's read of one table through the policies, views and functions that it involves. */
final class Reading {

    static final String HAS_ROLE = "pg_has_role";

    private final PostgresAccess model;
    private final Privileges caller;

    private final Set<QualifiedName> tables = new TreeSet<>(Uses.BY_NAME);
    private final Map<String, RowRule.Function> functions = new TreeMap<>();
    private final Set<List<String>> facts = new HashSet<>();
    private final Set<Visit> seen = new HashSet<>();
    private final Set<Visit> open = new HashSet<>();
    private boolean filtered;
    private @Nullable String obstacle;

    /** A view is read as its owner while its functions still run as the current user, so there are two roles. */
    private record Visit(Object target, String reader, String user) {}

    Reading(PostgresAccess model, Privileges caller) {
        this.model = model;
        this.caller = caller;
    }

    static boolean asksForRoles(String text) {
        return text.toLowerCase(Locale.ROOT).contains(HAS_ROLE);
    }

    TableAccess of(QualifiedName name, Relation relation, List<Integer> columns) {
        if (relation.view() != null) {
            obstacle = name + " is a view of a table with row security";
        }
        enter(name, relation, caller, caller);
        List<Policy> policies = caller.policies(relation);
        RowRule rule = null;
        if (policies != null || filtered) {
            rule = new RowRule(
                    policies == null ? List.of("true") : clauses(policies, true),
                    policies == null ? List.of() : clauses(policies, false),
                    List.copyOf(functions.values()),
                    List.copyOf(tables),
                    obstacle);
        }
        return new TableAccess(null, columns, rule, digest());
    }

    private void enter(QualifiedName name, Relation relation, Privileges reader, Privileges user) {
        Visit visit = new Visit(name, reader.role(), user.role());
        if (open.contains(visit)) {
            obstruct("reading " + name + " leads back to it");
        }
        if (!seen.add(visit)) {
            return;
        }
        open.add(visit);
        Relation.View view = relation.view();
        if (view != null) {
            facts.add(List.of("view", name.toString(), view.definition(), String.valueOf(view.readsAs())));
            Privileges inner = view.readsAs() == null ? user : model.privileges(view.readsAs());
            follow("view " + name, view.definition(), view.uses(), inner, user);
        }
        List<Policy> policies = reader.policies(relation);
        if (policies != null) {
            filtered = true;
            policies.forEach(policy -> follow("a policy of " + name, policy.using(), policy.uses(), reader, user));
        }
        open.remove(visit);
    }

    private void follow(String subject, String text, Uses uses, Privileges reader, Privileges user) {
        if (uses.obstacle() != null) {
            obstruct(subject + " " + uses.obstacle());
        }
        model.defaults().stream()
                .filter(text.toLowerCase(Locale.ROOT)::contains)
                .forEach(setting -> facts.add(List.of("default", setting)));
        if (asksForRoles(text)) {
            facts.add(sorted("inherits", user.held().stream()));
            facts.add(sorted("member", model.rolesOf(user.role(), Role::memberOf).stream()));
        }
        for (QualifiedName name : uses.relations()) {
            tables.add(name);
            Relation relation = model.relations().get(name);
            if (relation == null) {
                obstruct(subject + " reads " + name + ", whose grants are not known");
            } else {
                check(subject, text, name, relation, reader);
                enter(name, relation, reader, user);
            }
        }
        uses.routines().forEach(signature -> call(signature, user));
    }

    /** A missing grant is no denial, since the planner may drop the subquery that needs it. The server decides. */
    private void check(String subject, String text, QualifiedName name, Relation relation, Privileges reader) {
        List<String> hidden = relation.columns().keySet().stream()
                .filter(column -> !reader.mayRead(relation, column))
                .toList();
        if (!reader.mayReadAll(relation)) {
            SqlText sql = SqlText.of(text);
            if (hidden.size() == relation.columns().size()
                    || (!hidden.isEmpty() && sql.has("*"))
                    || hidden.stream().anyMatch(sql::mentions)) {
                obstruct(subject + " reads " + name + " without the privilege. Run: "
                        + PostgresAccess.grantSelect(name, reader.role()));
            }
        }
        List<Policy> policies = reader.policies(relation);
        String read = subject + " reads " + name;
        facts.add(sorted(read + (reader.mayReadAll(relation) ? " whole" : " except"), hidden.stream()));
        if (policies != null) {
            facts.add(sorted(read + " if any", clauses(policies, true).stream()));
            facts.add(sorted(read + " if all", clauses(policies, false).stream()));
        }
    }

    private void call(String signature, Privileges user) {
        if (!seen.add(new Visit(signature, user.role(), user.role()))) {
            return;
        }
        Routine routine = Objects.requireNonNull(model.routines().get(signature));
        Privileges runner = routine.runsAs() == null ? user : model.privileges(routine.runsAs());
        boolean runs = user.mayCall(routine)
                && (!routine.boundLate() || schemas(routine.uses()).allMatch(runner::mayUse));
        RowRule.Function function = routine.function();
        if (runs) {
            functions.putIfAbsent(signature, function);
        } else {
            functions.put(
                    signature,
                    new RowRule.Function(function.name(), function.onSearchPath(), null, function.returnType()));
        }
        facts.add(List.of(signature, routine.definition(), String.valueOf(routine.runsAs()), String.valueOf(runs)));
        follow("function " + signature, routine.definition(), routine.uses(), runner, runner);
    }

    private Stream<String> schemas(Uses uses) {
        return Stream.concat(
                        uses.relations().stream(),
                        uses.routines().stream()
                                .map(signature -> Objects.requireNonNull(
                                                model.routines().get(signature))
                                        .function()
                                        .name()))
                .map(QualifiedName::schema);
    }

    private void obstruct(String why) {
        if (obstacle == null) {
            obstacle = why;
        }
    }

    private String digest() {
        if (facts.isEmpty()) {
            return "";
        }
        // No name or SQL text can hold a zero byte.
        return digest(
                facts.stream().map(fact -> String.join("\0", fact)).sorted().collect(Collectors.joining("\0\0\0")));
    }

    static String digest(String text) {
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private static List<String> clauses(List<Policy> policies, boolean permissive) {
        return policies.stream()
                .filter(policy -> policy.permissive() == permissive)
                .map(Policy::using)
                .distinct()
                .toList();
    }

    private static List<String> sorted(String label, Stream<String> items) {
        return Stream.concat(Stream.of(label), items.sorted()).toList();
    }
}
