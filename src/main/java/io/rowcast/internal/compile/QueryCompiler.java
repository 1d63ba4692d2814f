package io.rowcast.internal.compile;

import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.fold.Lifetime;
import io.rowcast.internal.index.Term;
import io.rowcast.internal.operator.Windowing;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.FoldedRule;
import io.rowcast.internal.plan.QueryPlan;
import io.rowcast.internal.plan.Relation;
import io.rowcast.internal.plan.RetainPlan;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.result.OpaqueKeys;
import io.rowcast.internal.sql.Analyzer;
import io.rowcast.internal.sql.SqlText;
import io.rowcast.internal.template.Binder;
import io.rowcast.internal.template.Lifted;
import io.rowcast.internal.template.Templates;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.vm.Binds;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compiles queries against one schema, and remembers the most recently used SQL. Thread-safe: a thread that is
 * parsing holds up no other. */
public final class QueryCompiler {

    private static final int MAX_TEXTS = 4096;

    /** In characters. Plans count too, because a short text can expand to a huge one. */
    private static final int MAX_WEIGHT = 4 << 20;

    private static final int WEIGHT_OF_OPERATION = 8;

    /** One text is planned again for each combination of bind types, each lifetime and each role. */
    private static final int MAX_PLANS_PER_TEXT = 32;

    private static final RowRules NO_RULES = table -> null;

    private final Analyzer analyzer;
    private final ValueRules values;
    private final OpaqueKeys opaqueKeys;
    private final Map<String, Known> known = new LinkedHashMap<>(16, 0.75f, true);
    private final WeakInterner<Expr, Term> filters = new WeakInterner<>();
    private final WeakInterner<Blueprint, Blueprint> blueprints = new WeakInterner<>();
    private final WeakInterner<Windowing.Key, Windowing> windowings = new WeakInterner<>();
    private final WeakInterner<Pipeline.Key, Pipeline> pipelines = new WeakInterner<>();
    private long weight;

    public QueryCompiler(Analyzer analyzer, ValueRules values, OpaqueKeys opaqueKeys) {
        this.analyzer = analyzer;
        this.values = values;
        this.opaqueKeys = opaqueKeys;
    }

    /**
     * Compiles a query.
     *
     * @param bindsFor gives one value for each bind of the text
     */
    public Compiled compile(String sql, Function<SqlText, @Nullable Object[]> bindsFor, Lifetime lifetime) {
        return restrict(sql, bindsFor, lifetime, false, NO_RULES).bind().apply(List.of());
    }

    /** As {@link #compile}, for tier RETAIN even if the query itself does not need that. */
    public RetainedQuery retain(String sql, Function<SqlText, @Nullable Object[]> bindsFor, Lifetime lifetime) {
        return (RetainedQuery)
                restrict(sql, bindsFor, lifetime, true, NO_RULES).bind().apply(List.of());
    }

    /** The changes of a scan's rows, with the binds of its query. */
    public CompiledQuery changesOf(Relation.Scan scan, @Nullable Object[] binds) {
        return changes(scan.table(), scan.filter(), scan.columns(), binds);
    }

    /** As {@link #compile} or {@link #retain}, with each table's rule among the conditions on it. */
    public Restricted restrict(
            String sql,
            Function<SqlText, @Nullable Object[]> bindsFor,
            Lifetime lifetime,
            boolean retained,
            RowRules rules) {
        Known text = recall(sql);
        SqlText scanned = text == null ? analyzer.scan(sql) : text.text;
        @Nullable Object[] binds = bindsFor.apply(scanned);
        List<SqlType> bindTypes = typesOf(binds);
        Variant variant = new Variant(bindTypes, lifetime, retained, rules);
        Prepared recalled = text == null ? null : text.planFor(variant);
        Prepared prepared = recalled == null ? prepare(scanned, variant) : recalled;
        return new Restricted(prepared.parameters, parameters -> {
            @Nullable
            Object[] all = parameters.isEmpty()
                    ? binds
                    : Stream.concat(Arrays.stream(binds), parameters.stream()).toArray();
            // Programs may keep state between evaluations.
            synchronized (prepared) {
                return prepared.bind.apply(all);
            }
        });
    }

    private Prepared prepare(SqlText text, Variant variant) {
        List<SqlType> bindTypes = variant.bindTypes;
        Restriction restriction = new Restriction(variant.rules, bindTypes.size());
        QueryPlan plan = restriction.applyTo(plan(text, variant));
        Program program = plan instanceof SelectPlan single
                ? prepare(single, variant.lifetime)
                : prepare((RetainPlan) plan, variant.lifetime);
        Consumer<@Nullable Object[]> check = restriction.check(values);
        Prepared prepared = new Prepared(
                variant,
                restriction.parameters(),
                binds -> {
                    check.accept(binds);
                    return program.bind.apply(binds);
                },
                text.sql().length() + bindTypes.size() + WEIGHT_OF_OPERATION * program.operations);
        remember(text, prepared);
        return prepared;
    }

    private QueryPlan plan(SqlText text, Variant variant) {
        if (variant.retained) {
            return analyzer.retain(text, variant.bindTypes);
        }
        return variant.lifetime.isUnlimited()
                ? analyzer.plan(text, variant.bindTypes)
                : analyzer.planEvicting(text, variant.bindTypes);
    }

    /** Every change of a table's rows, even of one that no query can be matched on. */
    public CompiledQuery everyChange(TableDefinition table) {
        return changes(
                table,
                Expr.Constant.TRUE,
                IntStream.range(0, table.columns().size()).boxed().toList(),
                new Object[0]);
    }

    private CompiledQuery changes(TableDefinition table, Expr filter, List<Integer> columns, @Nullable Object[] binds) {
        List<SelectPlan.Output> outputs = columns.stream()
                .map(i -> new SelectPlan.Output(
                        table.columns().get(i).name(),
                        new Expr.ColumnRef(i, table.columns().get(i).type())))
                .toList();
        SelectPlan plan = new SelectPlan(
                table, filter, outputs, columns.size() == table.columns().size());
        return (CompiledQuery) prepare(plan, Lifetime.UNLIMITED).bind.apply(binds);
    }

    private synchronized @Nullable Known recall(String sql) {
        return known.get(sql);
    }

    private Program prepare(RetainPlan plan, Lifetime lifetime) {
        if (!lifetime.isUnlimited()) {
            throw lifetime.refusal(
                    "the rows or groups of one table's TUMBLE or HOP, with full old rows, and without a join, a limit, or"
                            + " a DISTINCT outside count");
        }
        FlowBuilder builder = new FlowBuilder(values, template -> filters.intern(template, Term::of));
        RetainedBlueprint blueprint = new RetainedBlueprint(plan, builder, values, opaqueKeys);
        return new Program(blueprint::bind, builder.operations());
    }

    private Program prepare(SelectPlan plan, Lifetime lifetime) {
        lifetime.check(plan);
        boolean evicting = !lifetime.isUnlimited();
        Lifted filter = Lifted.from(plan.filter());
        List<List<Lifted>> parts = Blueprint.expressionsOf(plan, evicting);
        Blueprint blueprint =
                blueprints.intern(new Blueprint(plan, evicting, parts, values, opaqueKeys), first -> first);
        List<Binder> binders =
                parts.stream().map(part -> new Binder(part, values)).toList();
        int operations = Stream.concat(Stream.of(filter), parts.stream().flatMap(List::stream))
                .flatMap(lifted -> Stream.concat(Stream.of(lifted.template()), lifted.constants().stream()))
                .mapToInt(Templates::size)
                .sum();
        Term term = filters.intern(filter.template(), Term::of);
        Binder filterBinder = new Binder(List.of(filter), values);
        Function<@Nullable Object[], @Nullable SnapshotOrder> order = SnapshotOrder.of(plan.order(), values);
        operations += plan.order().items().stream()
                .mapToInt(item -> Templates.size(item.value()))
                .sum();
        // One with constants or binds is not kept, since their values may be of any size.
        Pipeline common = binders.stream().anyMatch(Binder::hasParameters)
                ? null
                : pipeline(blueprint, binders, new Object[0], lifetime);
        return new Program(
                binds -> {
                    Pipeline pipeline = common == null ? pipeline(blueprint, binders, binds, lifetime) : common;
                    return new CompiledQuery(plan, term, filterBinder.bind(binds), pipeline, order.apply(binds));
                },
                operations);
    }

    private Pipeline pipeline(Blueprint blueprint, List<Binder> binders, @Nullable Object[] binds, Lifetime lifetime) {
        List<Binds> constants = new ArrayList<>(binders.size());
        for (Binder binder : binders) {
            constants.add(binder.hasParameters() ? binder.bind(binds) : Binds.NONE);
        }
        return pipelines.intern(
                blueprint.with(constants, lifetime),
                key -> blueprint.build(key, window -> windowings.intern(window, Windowing::new)));
    }

    private List<SqlType> typesOf(@Nullable Object[] binds) {
        List<SqlType> types = new ArrayList<>(binds.length);
        for (Object bind : binds) {
            try {
                types.add(values.typeOf(bind));
            } catch (EvaluationException e) {
                throw ErrorCode.INVALID_VALUE.exception("bind " + (types.size() + 1) + ": " + e.getMessage(), e);
            }
        }
        return types;
    }

    private synchronized void remember(SqlText text, Prepared prepared) {
        Known earlier = known.get(text.sql());
        Deque<Prepared> plans = new ArrayDeque<>(earlier == null ? List.of() : earlier.plans);
        if (plans.size() == MAX_PLANS_PER_TEXT) {
            weight -= plans.removeLast().weight;
        }
        plans.addFirst(prepared);
        known.put(text.sql(), new Known(text, List.copyOf(plans)));
        weight += prepared.weight;
        Iterator<Known> oldest = known.values().iterator();
        while (known.size() > MAX_TEXTS || weight > MAX_WEIGHT) {
            weight -= oldest.next().plans.stream().mapToLong(Prepared::weight).sum();
            oldest.remove();
        }
    }

    private record Known(SqlText text, List<Prepared> plans) {

        @Nullable
        Prepared planFor(Variant variant) {
            for (Prepared prepared : plans) {
                if (prepared.variant.equals(variant)) {
                    return prepared;
                }
            }
            return null;
        }
    }

    /** A plan that waits for its binds. */
    private record Program(Function<@Nullable Object[], Compiled> bind, int operations) {}

    /** All that a text's plan depends on. */
    private record Variant(List<SqlType> bindTypes, Lifetime lifetime, boolean retained, RowRules rules) {}

    private record Prepared(
            Variant variant,
            List<FoldedRule.Parameter> parameters,
            Function<@Nullable Object[], Compiled> bind,
            int weight) {}
}
