package io.rowcast.internal.sql.bind;

import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.sql.parse.FromSyntax;
import io.rowcast.internal.sql.parse.SelectSyntax;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Token;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Types the clauses of one SELECT, over the rows of its FROM clause. */
final class SelectBinder {

    private static final int MAX_SORTS = 400;

    private final Scope scope;
    private final Binding binding;
    private final ExpressionRules rules;
    private final ConditionBinder.Subqueries subqueries;
    private final Groups groups;
    private final SelectList list;

    /** The name of an aggregate in each of the select list's columns that has one, by position. */
    private final Map<Integer, String> aggregated = new HashMap<>();

    private Step step;
    private List<Cell> outputs = List.of();
    private List<Sort> order = List.of();

    SelectBinder(Scope scope, ConditionBinder.Subqueries subqueries) {
        this.scope = scope;
        this.binding = scope.binding();
        this.rules = binding.rules;
        this.subqueries = subqueries;
        this.groups = new Groups(scope);
        this.list = new SelectList(scope, groups.numbers());
        this.step = scope.rows().step();
    }

    Resolved bind(SelectSyntax select) {
        select.items().forEach(item -> list.add(item, withAggregates()));
        ConditionBinder where = new ConditionBinder(scope, "WHERE", subqueries);
        Binder plain = withoutAggregates("WHERE");
        step = where.tested(
                filtered(where.bind(SelectAliases.replacedIn("WHERE", select.where(), select, scope), plain)),
                plain,
                expr -> expr);
        if (select.orderBy().size() > MAX_SORTS) {
            throw ErrorCode.NEEDS_REREAD.exception("the query has more than " + MAX_SORTS + " ORDER BY values");
        }
        order = select.orderBy().stream()
                .map(item -> sort(item, select.distinct()))
                .toList();
        outputs = list.columns().stream().map(output -> output.settled(rules)).toList();
        boolean grouped = select.groupBy() != null || select.having() != null || !aggregated.isEmpty();
        if (grouped) {
            group(select);
        }
        if (select.distinct()) {
            Groups distinct = new Groups(scope);
            outputs.forEach(output -> binding.expansion.count(output.expr()));
            outputs.forEach(distinct::addKey);
            readFrom(new Step.Grouped(step, distinct, true));
        }
        if (order.isEmpty() && !grouped && !select.distinct()) {
            // The database takes the first rows of a sorted subquery.
            order = scope.rows().order();
        }
        Expr offset = count(select.offset(), "OFFSET");
        Expr limit = count(select.limit(), "LIMIT");
        boolean bounded = offset != null || limit != null;
        Rows rows =
                new Rows(bounded ? new Step.Top(step, order, offset, limit) : step, outputs, order, scope.depth() + 1);
        return new Resolved(
                rows, isWildcard(select), grouped, !bounded && !select.orderBy().isEmpty(), binding);
    }

    private boolean isWildcard(SelectSyntax select) {
        return scope.depth() == 0
                && !(select.from() instanceof FromSyntax.Aliased aliased
                        && !aliased.columns().isEmpty())
                && select.items().size() == 1
                && select.items().get(0).value().kind() == Syntax.Kind.STAR;
    }

    private Step filtered(List<Cell> conditions) {
        return step.where(conditions.stream()
                .flatMap(condition -> Conjunct.of(condition.expr(), condition, binding).stream())
                .toList());
    }

    private void group(SelectSyntax select) {
        ConditionBinder having = new ConditionBinder(scope, "HAVING", subqueries);
        List<Cell> kept =
                having.bind(SelectAliases.replacedIn("HAVING", select.having(), select, scope), withAggregates());
        outputs.forEach(output -> binding.expansion.count(output.expr()));
        for (Syntax written : Objects.requireNonNullElse(select.groupBy(), List.<Syntax>of())) {
            Cell key = key(written);
            binding.expansion.count(key.expr());
            groups.addKey(key);
        }
        readFrom(new Step.Grouped(step, groups, false));
        UnaryOperator<Expr> overGroups = expr -> {
            binding.expansion.count(expr);
            return groups.overGroups(expr, "HAVING");
        };
        List<Cell> conditions = kept.stream()
                .map(condition -> condition.withExpr(overGroups.apply(condition.expr())))
                .toList();
        step = having.tested(filtered(conditions), withAggregates(), overGroups);
    }

    private void readFrom(Step.Grouped grouped) {
        Groups from = grouped.groups();
        step = grouped;
        outputs = outputs.stream()
                .map(output -> output.withExpr(from.overGroups(output.expr(), "the select list")))
                .toList();
        order = order.stream()
                .map(sort -> sort.map(value -> from.overGroups(value, "ORDER BY")))
                .toList();
    }

    /** A bare name is an input column if there is one, and else an output column. */
    private Cell key(Syntax syntax) {
        boolean input = syntax.kind() == Syntax.Kind.COLUMN && scope.has(syntax.text());
        if (input && rules.syntax().mayGroupByAlias() && list.hides(syntax)) {
            throw ErrorCode.NEEDS_REREAD.exception("GROUP BY " + Token.excerpt(syntax.text())
                    + " names both a column and another value of the select list");
        }
        int position = input ? -1 : list.positionOf(syntax, "GROUP BY");
        if (position < 0) {
            return new Cell(
                    rules.syntax().outputName(syntax),
                    withoutAggregates("GROUP BY").bind(syntax),
                    syntax,
                    scope);
        }
        String aggregate = aggregated.get(position);
        if (aggregate != null) {
            throw Binder.Aggregates.misplaced(aggregate, "GROUP BY");
        }
        return list.columns().get(position);
    }

    /** A bare name is an output column if there is one, and else an input column. */
    private Sort sort(SelectSyntax.Order item, boolean distinct) {
        Syntax syntax = item.value();
        int position = list.positionOf(syntax, "ORDER BY");
        Cell value = position >= 0
                ? list.columns().get(position)
                : new Cell(rules.syntax().outputName(syntax), withAggregates().bind(syntax), syntax, scope);
        binding.expansion.count(value.expr());
        if (distinct && !list.has(value)) {
            if (new ExprNumbers(index -> 0).isAmong(value.expr(), list.columns()) && hasBind(syntax)) {
                throw ErrorCode.NEEDS_REREAD.exception(
                        "an expression in ORDER BY differs from one of SELECT DISTINCT"
                                + " only in its placeholders. Use the same :name or $1 in both, or order by the column's position");
            }
            throw (rules.syntax().allowsUngroupedColumns() ? ErrorCode.NEEDS_REREAD : ErrorCode.INVALID_SQL)
                    .exception("with SELECT DISTINCT, each value of ORDER BY must be in the select list");
        }
        Cell settled = value.settled(rules);
        rules.requireOrder(settled.value());
        return new Sort(settled, item.descending(), item.nullsFirst());
    }

    private static boolean hasBind(Syntax syntax) {
        return syntax.kind() == Syntax.Kind.BIND || syntax.operands().stream().anyMatch(SelectBinder::hasBind);
    }

    /** Null where it is as if the clause were not there. */
    private @Nullable Expr count(@Nullable Syntax syntax, String clause) {
        if (syntax == null) {
            return null;
        }
        Operand count = withoutAggregates(clause).bind(syntax);
        if (count.variable()) {
            throw (scope.isNested() ? ErrorCode.NEEDS_REREAD : ErrorCode.INVALID_SQL)
                    .exception(clause + " reads a column, but takes only constants and binds");
        }
        Expr value = rules.rowCount(count, clause);
        binding.expansion.count(value);
        boolean idle = value instanceof Expr.Constant constant
                && (constant.value() == null
                        || (clause.equals("OFFSET") && constant.value().equals(0L)));
        return idle ? null : value;
    }

    private Binder withAggregates() {
        return new Binder(scope, this::aggregate);
    }

    private Binder withoutAggregates(String place) {
        return new Binder(scope, Binder.Aggregates.refusedIn(place, scope));
    }

    private Operand aggregate(Syntax call, @Nullable Syntax filter) {
        aggregated.put(list.columns().size(), call.text());
        if (call.operands().isEmpty()) {
            throw ErrorCode.INVALID_SQL.exception(call.text() + " needs an argument. To count rows, write count(*)");
        }
        if (call.operands().size() > 1) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "the query uses the aggregate function " + call.text() + " with several arguments");
        }
        Syntax argument = call.operand(0);
        boolean distinct = argument.kind() == Syntax.Kind.DISTINCT;
        if (distinct) {
            argument = argument.operand(0);
        } else if (argument.kind() == Syntax.Kind.STAR) {
            scope.columns(argument);
            if (!argument.operands().isEmpty() && (scope.ranges().size() > 1 || scope.isNested())) {
                throw ErrorCode.NEEDS_REREAD.exception("the query uses a whole row as a value");
            }
            Operand ofRows = groups.addCall(new Groups.Call(call.text(), null, false));
            if (filter == null) {
                return ofRows;
            }
            argument = Syntax.of(Syntax.Kind.BOOLEAN, "true");
        }
        Binder binder = withoutAggregates("the argument of another");
        Cell input = new Cell(call.text(), binder.bind(argument), argument, scope).settled(rules);
        if (filter != null) {
            Operand passes = rules.condition(withoutAggregates("FILTER").bind(filter), "FILTER");
            input = filtered(input, passes.expr(), filter);
        }
        input = input.withValue(rules.aggregates().input(call.text(), input.value()));
        binding.expansion.count(input.expr());
        if (scope.isNested()
                && !CellRefs.allAmong(
                        CellRefs.in(input.expr()), scope.rows().step().cells())) {
            throw Binder.Aggregates.ofOuterQuery();
        }
        return groups.addCall(new Groups.Call(call.text(), input, distinct));
    }

    /** No aggregate that the engine keeps takes notice of a NULL. */
    private Cell filtered(Cell argument, Expr passes, Syntax filter) {
        Expr value = argument.expr();
        Expr nothing = new Expr.Constant(null, value.type(), false);
        Expr choice = new Expr.Choice(List.of(passes, value, nothing), value.type());
        Syntax written = Syntax.of(Syntax.Kind.CASE, "", filter, argument.syntax(), Syntax.of(Syntax.Kind.NULL, ""));
        return new Cell(argument.name(), Operand.of(choice, List.of(argument.value())), written, scope);
    }
}
