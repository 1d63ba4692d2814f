package io.rowcast.engine;

import io.rowcast.Caller;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.compile.RowRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.FoldedRule;
import io.rowcast.internal.read.QueryRule;
import io.rowcast.internal.read.ReadStatement;
import io.rowcast.internal.read.RereadPlan;
import io.rowcast.internal.read.RuleWriter;
import io.rowcast.internal.sql.RuleShape;
import io.rowcast.internal.template.Templates;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the application's rules give one caller, for the tables of one query. Equal if they admit the same rows. Thread-safe. */
final class AppliedRules {
    private final ApplicationRules source;
    private final Caller caller;
    /** A request is planned more than once, also in the engine's turn, but each rule is asked only the first time. */
    private final Map<Table, Optional<QueryRule>> answers;

    private final Map<QualifiedName, QueryRule> rules;

    /** For no table yet. */
    AppliedRules(ApplicationRules source, Caller caller) {
        this(source, caller, new ConcurrentHashMap<>(0), Map.of());
    }

    private AppliedRules(
            ApplicationRules source,
            Caller caller,
            Map<Table, Optional<QueryRule>> answers,
            Map<QualifiedName, QueryRule> rules) {
        this.source = source;
        this.caller = caller;
        this.answers = answers;
        this.rules = rules;
    }

    AppliedRules on(Collection<Table> tables) {
        Map<QualifiedName, QueryRule> found = new LinkedHashMap<>();
        tables.stream()
                .filter(source::covers)
                .flatMap(table -> answers.computeIfAbsent(table, first -> source.ask(table, caller)).stream())
                .forEach(rule -> found.put(rule.shape().table(), rule));
        return found.isEmpty() && rules.isEmpty() ? this : new AppliedRules(source, caller, answers, found);
    }

    boolean isEmpty() {
        return rules.isEmpty();
    }

    boolean restricts(Table table) {
        return rules.containsKey(table.definition().name());
    }

    /** Those that the rules name. */
    List<Table> tablesNamed() {
        return rules.values().stream()
                .flatMap(rule -> rule.shape().tables().stream())
                .flatMap(name -> source.catalog.findTable(name.schema(), name.name()).stream())
                .toList();
    }

    /** Refuses an inspected query unless the database has confirmed that these rules reach all that it reads. */
    void requireEnforcedIn(RereadPlan plan) {
        if (source.tables().isEmpty()) {
            return;
        }
        if (plan.rules() == null || !plan.rules().shapes().equals(shapes())) {
            throw ErrorCode.ACCESS_DENIED.exception(
                    "the query was not inspected under the caller's read rules. Use JdbcReader.inspect(request)");
        }
        Set<QualifiedName> ruled =
                plan.readsUnknownTables() ? on(source.tables()).rules.keySet() : Set.of();
        if (!ruled.isEmpty()) {
            throw ErrorCode.ACCESS_DENIED.exception("the query calls a function that may read any table, and the read"
                    + " rule of " + ruled.iterator().next() + " cannot be applied inside it");
        }
    }

    /** Together with the policies of a role. */
    RowRules beside(RoleRules role) {
        return rules.isEmpty() ? role : new Both(role, source, shapes());
    }

    /** The positions of those that a table's rule reads, which the database lets only a grantee do. */
    List<Integer> columnsRead(TableDefinition table) {
        QueryRule rule = rules.get(table.name());
        return rule == null
                ? List.of()
                : Templates.leaves(source.fold(table, rule.shape()).filter(), Expr.ColumnRef.class).stream()
                        .map(Expr.ColumnRef::position)
                        .toList();
    }

    @Nullable
    Object valueOf(FoldedRule.Value bind) {
        return Objects.requireNonNull(rules.get(bind.table())).values().get(bind.index());
    }

    ReadStatement restrict(ReadStatement statement, RoleRules role) {
        return rules.isEmpty() ? statement : writer(role).restrict(statement);
    }

    RuleWriter writer(RoleRules role) {
        Catalog catalog = source.catalog;
        return new RuleWriter(
                catalog.dialect(),
                catalog.schema(),
                catalog.analyzer().syntax(),
                rules,
                table -> role.access(table).columns());
    }

    /** Empty if there are none. */
    String describe() {
        return rules.values().stream()
                .map(rule -> " " + rule.describe())
                .sorted()
                .collect(Collectors.joining());
    }

    private Set<RuleShape> shapes() {
        return rules.values().stream().map(QueryRule::shape).collect(Collectors.toUnmodifiableSet());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof AppliedRules that && rules.equals(that.rules);
    }

    @Override
    public int hashCode() {
        return rules.hashCode();
    }

    /** Equal for callers whose rules differ only in their values. */
    private record Both(RoleRules role, ApplicationRules source, Set<RuleShape> shapes) implements RowRules {

        @Override
        public @Nullable FoldedRule of(TableDefinition table) {
            FoldedRule policies = role.of(table);
            for (RuleShape shape : shapes) {
                if (shape.table().equals(table.name())) {
                    FoldedRule own = fold(table, shape);
                    return policies == null ? own : and(policies, own);
                }
            }
            return policies;
        }

        private FoldedRule fold(TableDefinition table, RuleShape shape) {
            FoldedRule rule = source.fold(table, shape);
            boolean readsRole = rule.parameters().stream()
                    .flatMap(one -> one instanceof FoldedRule.Members set ? set.parameters().stream() : Stream.of(one))
                    .anyMatch(FoldedRule.Role.class::isInstance);
            if (readsRole) {
                // For a caller without a role, that is the connection's.
                throw ErrorCode.NEEDS_REREAD.exception(
                        "the read rule of " + table.name() + " asks the database for the role. Bind the caller's");
            }
            return rule;
        }

        private static FoldedRule and(FoldedRule first, FoldedRule second) {
            int offset = first.parameters().size();
            Expr shifted = Templates.replaceBinds(
                    second.filter(), bind -> new Expr.Bind(offset + bind.index(), bind.type(), bind.quoted()));
            return new FoldedRule(
                    new Expr.Junction(true, List.of(first.filter(), shifted)),
                    Stream.concat(first.parameters().stream(), second.parameters().stream())
                            .toList());
        }
    }
}
