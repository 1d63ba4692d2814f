package io.rowcast.internal.compile;

import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.fold.Lifetime;
import io.rowcast.internal.index.Term;
import io.rowcast.internal.operator.Windowing;
import io.rowcast.internal.plan.Expr;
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
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

    /** One text is planned again for each combination of bind types, and each lifetime. */
    private static final int MAX_PLANS_PER_TEXT = 32;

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
    public CompiledQuery compile(String sql, Function<SqlText, @Nullable Object[]> bindsFor, Lifetime lifetime) {
        Known text = recall(sql);
        SqlText scanned = text == null ? analyzer.scan(sql) : text.text;
        @Nullable Object[] binds = bindsFor.apply(scanned);
        List<SqlType> bindTypes = typesOf(binds);
        Prepared prepared = text == null ? null : text.planFor(bindTypes, lifetime);
        if (prepared == null) {
            prepared = prepare(analyzer.analyze(scanned, bindTypes), bindTypes, lifetime, sql.length());
            remember(scanned, prepared);
        }
        // Programs may keep state between evaluations.
        synchronized (prepared) {
            return bind(prepared, binds);
        }
    }

    /** Every change of a table's rows, even of one that no query can be matched on. */
    public CompiledQuery everyChange(TableDefinition table) {
        List<SelectPlan.Output> outputs = IntStream.range(0, table.columns().size())
                .mapToObj(i -> new SelectPlan.Output(
                        table.columns().get(i).name(),
                        new Expr.ColumnRef(i, table.columns().get(i).type())))
                .toList();
        return bind(
                prepare(new SelectPlan(table, Expr.TRUE, outputs, true), List.of(), Lifetime.UNLIMITED, 0),
                new Object[0]);
    }

    private synchronized @Nullable Known recall(String sql) {
        return known.get(sql);
    }

    private CompiledQuery bind(Prepared prepared, @Nullable Object[] binds) {
        Pipeline pipeline = prepared.pipeline;
        if (pipeline == null) {
            pipeline = pipeline(prepared.blueprint, prepared.binders, binds, prepared.lifetime);
        }
        return new CompiledQuery(prepared.plan, prepared.filter, prepared.filterBinder.bind(binds), pipeline);
    }

    private Prepared prepare(SelectPlan plan, List<SqlType> bindTypes, Lifetime lifetime, int textLength) {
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
        return new Prepared(
                bindTypes,
                plan,
                filters.intern(filter.template(), Term::of),
                new Binder(List.of(filter), values),
                lifetime,
                blueprint,
                binders,
                binders.stream().anyMatch(Binder::hasParameters)
                        ? null
                        : pipeline(blueprint, binders, new Object[0], lifetime),
                textLength + bindTypes.size() + WEIGHT_OF_OPERATION * operations);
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
        Prepared planFor(List<SqlType> bindTypes, Lifetime lifetime) {
            for (Prepared prepared : plans) {
                if (prepared.bindTypes.equals(bindTypes) && prepared.lifetime.equals(lifetime)) {
                    return prepared;
                }
            }
            return null;
        }
    }

    /** The pipeline is null if it has constants or binds, whose values may be of any size. */
    private record Prepared(
            List<SqlType> bindTypes,
            SelectPlan plan,
            Term filter,
            Binder filterBinder,
            Lifetime lifetime,
            Blueprint blueprint,
            List<Binder> binders,
            @Nullable Pipeline pipeline,
            int weight) {}
}
