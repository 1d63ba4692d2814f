package io.rowcast.internal.sql;

import io.rowcast.internal.dialect.ExpressionRules;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.syntax.Syntax;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.type.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Types the clauses of one SELECT, over the rows of its FROM item. */
final class SelectBinder {

    private static final int MAX_OUTPUTS = 1664;
    private static final Set<Syntax.Kind> LITERALS =
            Set.of(Syntax.Kind.NUMBER, Syntax.Kind.STRING, Syntax.Kind.BOOLEAN, Syntax.Kind.NULL);

    private final Scope scope;
    private final ExpressionRules rules;
    private final List<SqlType> bindTypes;
    private final PlanSize expansion;
    private final Groups groups;

    /** The name of an aggregate in each of the select list's columns that has one, by position. */
    private final Map<Integer, String> aggregated = new HashMap<>();

    private final List<Cell> outputs = new ArrayList<>();

    SelectBinder(
            Scope scope, ExpressionRules rules, List<SqlType> bindTypes, IntUnaryOperator bindOf, PlanSize expansion) {
        this.scope = scope;
        this.rules = rules;
        this.bindTypes = bindTypes;
        this.expansion = expansion;
        this.groups = new Groups(scope, rules, bindOf);
    }

    Rows bind(SelectSyntax select) {
        select.items().forEach(this::addOutputs);
        Rows rows = scope.rows();
        Syntax where = select.where();
        if (where != null) {
            rows = rows.where(condition(where, "WHERE", withoutAggregates("WHERE")));
        }
        List<Syntax> groupBy = select.groupBy();
        Syntax having = select.having();
        if (groupBy == null && having == null && aggregated.isEmpty()) {
            return rows.select(settledOutputs());
        }
        requireUngrouped();
        Cell kept = having == null ? null : condition(having, "HAVING", withAggregates());
        outputs.forEach(output -> expansion.count(output.expr()));
        for (Syntax written : groupBy == null ? List.<Syntax>of() : groupBy) {
            Cell key = key(written);
            expansion.count(key.expr());
            groups.addKey(key);
        }
        List<Cell> results = settledOutputs().stream()
                .map(output -> output.withExpr(groups.overGroups(output.expr(), "the select list")))
                .toList();
        rows = rows.grouped(groups);
        if (kept != null) {
            expansion.count(kept.expr());
            rows = rows.where(kept.withExpr(groups.overGroups(kept.expr(), "HAVING")));
        }
        return rows.select(results);
    }

    private void addOutputs(SelectSyntax.Item item) {
        Syntax value = item.value();
        String alias = item.alias();
        if (value.kind() == Syntax.Kind.STAR) {
            scope.requireTable(value);
            outputs.addAll(scope.rows().columns());
        } else if (value.kind() == Syntax.Kind.COLUMN) {
            outputs.add(scope.cell(value).named(alias == null ? value.text() : alias));
        } else {
            Operand typed = withAggregates().bind(value);
            outputs.add(new Cell(alias == null ? rules.syntax().outputName(value) : alias, typed, value, scope));
        }
        if (outputs.size() > MAX_OUTPUTS) {
            throw ErrorCode.LIMIT_EXCEEDED.exception("the query selects more than 1,664 columns, which is the limit");
        }
    }

    private List<Cell> settledOutputs() {
        return outputs.stream().map(output -> output.settled(rules)).toList();
    }

    private Cell condition(Syntax syntax, String clause, Binder binder) {
        return new Cell(clause, rules.condition(binder.bind(syntax), clause), syntax, scope);
    }

    /** A bare name is an input column if there is one, and else an output column. */
    private Cell key(Syntax syntax) {
        if (LITERALS.contains(syntax.kind())) {
            return selected(position(syntax));
        }
        if (syntax.kind() == Syntax.Kind.COLUMN && syntax.operands().isEmpty() && !scope.has(syntax.text())) {
            List<Integer> named = IntStream.range(0, outputs.size())
                    .filter(i -> outputs.get(i).name().equals(syntax.text()))
                    .boxed()
                    .toList();
            if (named.stream()
                            .map(i -> groups.numbers().of(selected(i).expr()))
                            .distinct()
                            .count()
                    > 1) {
                throw ErrorCode.INVALID_SQL.exception("GROUP BY " + Token.excerpt(syntax.text())
                        + " is ambiguous: the select list has two columns of that name");
            }
            if (!named.isEmpty()) {
                return selected(named.get(0));
            }
        }
        Operand value = withoutAggregates("GROUP BY").bind(syntax);
        return new Cell(rules.syntax().outputName(syntax), value, syntax, scope);
    }

    private int position(Syntax literal) {
        if (literal.kind() != Syntax.Kind.NUMBER
                || !(rules.number(literal.text()).expr() instanceof Expr.Constant constant
                        && constant.value() instanceof Integer position)) {
            throw ErrorCode.INVALID_SQL.exception(
                    "a constant in GROUP BY must be a whole number: the position of a column in the select list");
        }
        if (position < 1 || position > outputs.size()) {
            throw ErrorCode.INVALID_SQL.exception("GROUP BY position " + position
                    + " is not in the select list, whose positions are 1 to " + outputs.size());
        }
        return position - 1;
    }

    private Cell selected(int position) {
        String aggregate = aggregated.get(position);
        if (aggregate != null) {
            throw Binder.Aggregates.misplaced(aggregate, "GROUP BY");
        }
        return outputs.get(position);
    }

    private Binder withAggregates() {
        return new Binder(scope, rules, bindTypes, this::aggregate);
    }

    private Binder withoutAggregates(String place) {
        return new Binder(scope, rules, bindTypes, Binder.Aggregates.refusedIn(place));
    }

    private void requireUngrouped() {
        if (scope.rows().groups() != null) {
            throw ErrorCode.NEEDS_REREAD.exception("the query groups rows that are already grouped");
        }
    }

    private Operand aggregate(Syntax call, @Nullable Syntax filter) {
        requireUngrouped();
        aggregated.put(outputs.size(), call.text());
        if (call.operands().isEmpty()) {
            throw ErrorCode.INVALID_SQL.exception(call.text() + " needs an argument. To count rows, write count(*)");
        }
        Syntax argument = call.operand(0);
        if (call.operands().size() > 1) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "the query uses the aggregate function " + call.text() + " with several arguments");
        }
        if (argument.kind() == Syntax.Kind.STAR) {
            scope.requireTable(argument);
            Operand ofRows = groups.addCall(call.text(), null);
            if (filter == null) {
                return ofRows;
            }
            argument = Syntax.of(Syntax.Kind.BOOLEAN, "true");
        }
        Binder binder = withoutAggregates("the argument of another");
        Cell input = new Cell(call.text(), binder.bind(argument), argument, scope).settled(rules);
        if (filter != null) {
            input = filtered(input, condition(filter, "FILTER", withoutAggregates("FILTER")));
        }
        expansion.count(input.expr());
        return groups.addCall(call.text(), input);
    }

    /** No aggregate that the engine folds takes notice of a NULL. */
    private Cell filtered(Cell argument, Cell filter) {
        Expr value = argument.expr();
        Expr nothing = new Expr.Constant(null, value.type(), false);
        Expr choice = new Expr.Choice(List.of(filter.expr(), value, nothing), value.type());
        Syntax written =
                Syntax.of(Syntax.Kind.CASE, "", filter.syntax(), argument.syntax(), Syntax.of(Syntax.Kind.NULL, ""));
        return new Cell(argument.name(), Operand.of(choice, List.of(argument.value())), written, scope);
    }
}
