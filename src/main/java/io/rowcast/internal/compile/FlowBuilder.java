package io.rowcast.internal.compile;

import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.index.Term;
import io.rowcast.internal.operator.Windowing;
import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Relation;
import io.rowcast.internal.retain.Condition;
import io.rowcast.internal.retain.Flow;
import io.rowcast.internal.retain.Form;
import io.rowcast.internal.retain.Groups;
import io.rowcast.internal.retain.Index;
import io.rowcast.internal.retain.Join;
import io.rowcast.internal.retain.Operation;
import io.rowcast.internal.retain.ScanSpec;
import io.rowcast.internal.retain.Step;
import io.rowcast.internal.retain.Top;
import io.rowcast.internal.template.Binder;
import io.rowcast.internal.template.Lifted;
import io.rowcast.internal.template.Templates;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.vm.Doubt;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compiles relations. What it gives for each makes a {@link Flow} from a query's binds. */
final class FlowBuilder implements Relation.Visitor<Function<@Nullable Object[], Flow>> {
    private final ValueRules values;
    private final Function<Expr, Term> terms;

    private int operations;

    /** @param terms gives equal templates the very same term */
    FlowBuilder(ValueRules values, Function<Expr, Term> terms) {
        this.values = values;
        this.terms = terms;
    }

    /** The size of all that it has compiled. */
    int operations() {
        return operations;
    }

    Unbound compile(List<Expr> expressions) {
        operations += expressions.stream().mapToInt(Templates::size).sum();
        return new Unbound(expressions, values);
    }

    @Override
    public Function<@Nullable Object[], Flow> scan(Relation.Scan scan) {
        Lifted filter = Lifted.from(scan.filter());
        Term term = terms.apply(filter.template());
        Binder binder = new Binder(List.of(filter), values);
        List<Function<@Nullable Object[], Condition>> conditions =
                conjuncts(scan.filter()).map(this::condition).toList();
        return binds -> new ScanSpec(
                scan,
                term,
                binder.bind(binds),
                conditions.stream().map(condition -> condition.apply(binds)).toList());
    }

    @Override
    public Function<@Nullable Object[], Flow> filter(Relation.Filter filter) {
        Unbound condition = compile(List.of(filter.condition()));
        return after(filter.input(), filter, binds -> new Step.Where(condition.bind(binds)));
    }

    @Override
    public Function<@Nullable Object[], Flow> extend(Relation.Extend extend) {
        Unbound cells = compile(extend.cells());
        return after(extend.input(), extend, binds -> new Step.Append(cells.bind(binds)));
    }

    @Override
    public Function<@Nullable Object[], Flow> window(Relation.Window window) {
        Unbound time = compile(List.of(window.time()));
        QualifiedName table =
                ((Relation.Scan) window.all().findFirst().orElseThrow()).table().name();
        return after(
                window.input(),
                window,
                binds -> new Step.InWindows(
                        new Windowing.Key(table, time.bind(binds), window.type(), window.windows())));
    }

    @Override
    public Function<@Nullable Object[], Flow> join(Relation.Join join) {
        Function<@Nullable Object[], Flow> left = index(join, join.left(), Relation.Join.Equality::left);
        Function<@Nullable Object[], Flow> right = index(join, join.right(), Relation.Join.Equality::right);
        Unbound condition = join.condition().equals(Expr.Constant.TRUE) ? null : compile(List.of(join.condition()));
        Form form = formOf(join);
        return binds -> new Flow.Derived(
                new Join.On(join.kind(), condition == null ? null : condition.bind(binds)),
                form,
                List.of(left.apply(binds), right.apply(binds)));
    }

    @Override
    public Function<@Nullable Object[], Flow> group(Relation.Group group) {
        Unbound cells = compile(group.cells());
        return after(group.input(), group, binds -> new Groups.By(cells.bind(binds), group.keys(), group.aggregates()));
    }

    @Override
    public Function<@Nullable Object[], Flow> top(Relation.Top top) {
        Unbound offset = top.offset() == null ? null : compile(List.of(top.offset()));
        Unbound limit = top.limit() == null ? null : compile(List.of(top.limit()));
        return after(
                top.input(),
                top,
                binds -> new Top.Of(
                        top.order(), rows(offset, binds, "OFFSET", 0), rows(limit, binds, "LIMIT", Long.MAX_VALUE)));
    }

    private Function<@Nullable Object[], Flow> index(
            Relation.Join join, Relation side, Function<Relation.Join.Equality, Expr> value) {
        Unbound compared = compile(join.equalities().stream().map(value).toList());
        List<Ordering> equalities =
                join.equalities().stream().map(Relation.Join.Equality::ordering).toList();
        return after(side, side, binds -> new Index.By(compared.bind(binds), equalities));
    }

    private Function<@Nullable Object[], Flow> after(
            Relation input, Relation output, Function<@Nullable Object[], Operation> operation) {
        Function<@Nullable Object[], Flow> rows = input.accept(this);
        Form form = formOf(output);
        return binds -> new Flow.Derived(operation.apply(binds), form, List.of(rows.apply(binds)));
    }

    private Function<@Nullable Object[], Condition> condition(Expr condition) {
        Unbound whole = compile(List.of(condition));
        if (condition instanceof Expr.Comparison comparison) {
            boolean swap = !(comparison.left() instanceof Expr.ColumnRef);
            Expr other = swap ? comparison.left() : comparison.right();
            if ((swap ? comparison.right() : comparison.left()) instanceof Expr.ColumnRef column
                    && Templates.leaves(other, Expr.ColumnRef.class).isEmpty()) {
                Unbound constant = compile(List.of(other));
                ComparisonOperator operator = swap ? comparison.operator().mirrored() : comparison.operator();
                return binds -> {
                    Object value = constant.value(binds);
                    return new Condition(
                            whole.bind(binds),
                            value == null || value instanceof Doubt
                                    ? null
                                    : new Condition.Limit(column.position(), operator, value, comparison.ordering()),
                            null);
                };
            }
        }
        Alternatives.Finder alternatives = Alternatives.of(condition, values);
        return binds -> new Condition(whole.bind(binds), null, alternatives.find(binds));
    }

    static Stream<Expr> conjuncts(Expr filter) {
        if (filter instanceof Expr.Junction and && and.all()) {
            return and.children().stream().flatMap(FlowBuilder::conjuncts);
        }
        return filter.equals(Expr.Constant.TRUE) ? Stream.empty() : Stream.of(filter);
    }

    private static long rows(@Nullable Unbound count, @Nullable Object[] binds, String clause, long otherwise) {
        Object value = count == null ? null : count.value(binds);
        if (value instanceof Doubt.Failure failure) {
            throw ErrorCode.INVALID_VALUE.exception(clause + ": " + failure.message());
        }
        long rows = value == null ? otherwise : ((Number) value).longValue();
        if (rows < 0) {
            throw ErrorCode.INVALID_VALUE.exception(clause + " must not be negative");
        }
        return rows;
    }

    private static Form formOf(Relation relation) {
        return new Form(relation.types().size(), relation.key());
    }
}
