package io.rowcast.internal.sql;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.RowRule;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.FoldedRule;
import io.rowcast.internal.sql.bind.Binder;
import io.rowcast.internal.sql.bind.Binding;
import io.rowcast.internal.sql.bind.Conditions;
import io.rowcast.internal.sql.bind.PlanSize;
import io.rowcast.internal.sql.bind.Scope;
import io.rowcast.internal.sql.bind.Step;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes one filter of the policies that apply to a table. */
final class RuleFolder {

    private static final int MAX_POLICY_LENGTH = 1 << 20;

    private final Analyzer analyzer;
    private final Dialect dialect;
    private final ExpressionRules rules;
    private final TableDefinition table;
    private final RowRule rule;
    private final @Nullable RuleShape shape;
    private final RuleParameters parameters;
    private final PlanSize size = new PlanSize();

    /** @param shape null unless the one policy is a rule of the application's */
    RuleFolder(
            Analyzer analyzer,
            Dialect dialect,
            ExpressionRules rules,
            TableDefinition table,
            RowRule rule,
            @Nullable RuleShape shape) {
        this.analyzer = analyzer;
        this.dialect = dialect;
        this.rules = rules;
        this.table = table;
        this.rule = rule;
        this.shape = shape;
        this.parameters = new RuleParameters(analyzer, shape == null ? table : null, rule.tables());
    }

    FoldedRule fold() {
        if (rule.obstacle() != null) {
            throw ErrorCode.NEEDS_REREAD.exception((shape == null ? "the policies" : "the read rule") + " of "
                    + table.name() + " cannot be folded: " + rule.obstacle());
        }
        if (rule.permissive().isEmpty()) {
            return new FoldedRule(new Expr.Constant(false, SqlType.BOOLEAN, false), List.of());
        }
        List<Expr> conditions = new ArrayList<>();
        conditions.add(
                Conditions.any(rule.permissive().stream().map(this::filter).toList()));
        rule.restrictive().forEach(policy -> conditions.add(filter(policy)));
        return new FoldedRule(Conditions.all(conditions), parameters.all());
    }

    private Expr filter(String policy) {
        try {
            if (policy.length() > MAX_POLICY_LENGTH) {
                throw ErrorCode.LIMIT_EXCEEDED.exception("it is longer than 1 MiB");
            }
            PolicyText text = new PolicyText(policy, rule.functions(), values(), dialect, rules);
            Expr filter = typed(new PolicyCondition(text, parameters, analyzer, dialect).fold());
            size.count(filter);
            return filter;
        } catch (RowcastException refusal) {
            String what = shape == null
                    ? "the policy " + Token.excerpt(policy.strip().replaceAll("\\s+", " "))
                    : "the read rule";
            throw ErrorCode.NEEDS_REREAD.exception(
                    what + " of " + table.name() + " cannot be folded: "
                            + refusal.detail().replaceAll("(^|: )the query ", "$1it "),
                    refusal);
        }
    }

    private List<FoldedRule.Value> values() {
        List<SqlType> types = shape == null ? List.of() : shape.bindTypes();
        return IntStream.range(0, types.size())
                .mapToObj(i -> new FoldedRule.Value(table.name(), i, types.get(i)))
                .toList();
    }

    private Expr typed(Syntax condition) {
        Binding binding = new Binding(rules, parameters.types(), IntUnaryOperator.identity());
        Step.Table rows = new Step.Table(
                table, List.of(), binding.newCells(table.columns().size()));
        Scope scope = Scope.of(rows, null, binding);
        if (shape != null) {
            Scope.Range aliased =
                    new Scope.Range(List.of(shape.alias()), scope.rows().columns(), table);
            scope = new Scope(scope.rows(), List.of(aliased), null, binding);
        }
        Binder binder = new Binder(scope, Binder.Aggregates.refusedIn("a policy", scope));
        return rules.condition(binder.bind(condition), "a policy").expr();
    }
}
