package io.rowcast.internal.compile;

import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.FoldedRule;
import io.rowcast.internal.plan.QueryPlan;
import io.rowcast.internal.plan.Relation;
import io.rowcast.internal.plan.RetainPlan;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.template.Binder;
import io.rowcast.internal.template.Lifted;
import io.rowcast.internal.template.Templates;
import io.rowcast.internal.vm.Binds;
import io.rowcast.internal.vm.Doubt;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts read rules into one plan: each joins the filter of every place that names its table, before anything else is done with
 * the rows. A row that the rule hides cannot pass then, so nothing that fails for it is ever reported.
 */
final class Restriction implements Relation.Visitor<Relation> {
    private final RowRules rules;
    private final int queryBinds;
    private final List<FoldedRule.Parameter> parameters = new ArrayList<>();
    private final Map<QualifiedName, Expr> filters = new LinkedHashMap<>();

    /** The rules' parameters are numbered on from the query's own binds. */
    Restriction(RowRules rules, int queryBinds) {
        this.rules = rules;
        this.queryBinds = queryBinds;
    }

    QueryPlan applyTo(QueryPlan plan) {
        if (plan instanceof SelectPlan single) {
            return single.where(restricted(single.table(), single.filter()));
        }
        RetainPlan retained = (RetainPlan) plan;
        return new RetainPlan(retained.relation().accept(this), retained.outputs(), retained.aggregates());
    }

    List<FoldedRule.Parameter> parameters() {
        return List.copyOf(parameters);
    }

    /** Refuses binds for which a rule raises an error whatever the row, such as a setting that is no number. */
    Consumer<@Nullable Object[]> check(ValueRules values) {
        List<Consumer<@Nullable Object[]>> checks = new ArrayList<>();
        filters.forEach((table, filter) -> {
            Lifted lifted = Lifted.from(filter);
            Binder binder = new Binder(List.of(lifted), values);
            checks.add(binds -> {
                Binds bound = binder.bind(binds);
                for (int i = 0; i < lifted.constants().size(); i++) {
                    if (bound.failure(i) instanceof Doubt.Failure failure) {
                        throw ErrorCode.ACCESS_DENIED.exception(
                                "a policy of " + table + " fails for the caller's settings: " + failure.message());
                    }
                }
            });
        });
        return binds -> checks.forEach(check -> check.accept(binds));
    }

    @Override
    public Relation scan(Relation.Scan scan) {
        Expr filter = restricted(scan.table(), scan.filter());
        Set<Integer> columns = new TreeSet<>(scan.columns());
        Templates.leaves(filter, Expr.ColumnRef.class).forEach(column -> columns.add(column.position()));
        return new Relation.Scan(scan.table(), filter, List.copyOf(columns));
    }

    @Override
    public Relation filter(Relation.Filter filter) {
        return new Relation.Filter(filter.input().accept(this), filter.condition());
    }

    @Override
    public Relation extend(Relation.Extend extend) {
        return new Relation.Extend(extend.input().accept(this), extend.cells());
    }

    @Override
    public Relation window(Relation.Window window) {
        return new Relation.Window(window.input().accept(this), window.time(), window.windows());
    }

    @Override
    public Relation join(Relation.Join join) {
        return new Relation.Join(
                join.kind(), join.left().accept(this), join.right().accept(this), join.equalities(), join.condition());
    }

    @Override
    public Relation group(Relation.Group group) {
        return new Relation.Group(
                group.input().accept(this), group.cells(), group.keys(), group.aggregates(), group.key());
    }

    @Override
    public Relation top(Relation.Top top) {
        return new Relation.Top(top.input().accept(this), top.order(), top.offset(), top.limit());
    }

    private Expr restricted(TableDefinition table, Expr filter) {
        FoldedRule rule = rules.of(table);
        if (rule == null) {
            return filter;
        }
        Expr own = filters.computeIfAbsent(table.name(), name -> {
            int first = queryBinds + parameters.size();
            parameters.addAll(rule.parameters());
            return Templates.replaceBinds(
                    rule.filter(), bind -> new Expr.Bind(first + bind.index(), bind.type(), bind.quoted()));
        });
        List<Expr> all = Stream.of(own, filter).flatMap(FlowBuilder::conjuncts).toList();
        return all.isEmpty() ? Expr.Constant.TRUE : all.size() == 1 ? all.get(0) : new Expr.Junction(true, all);
    }
}
