package io.rowcast.engine;

import io.rowcast.RowcastException;
import io.rowcast.Tier;
import io.rowcast.internal.answer.AnswerShape;
import io.rowcast.internal.compile.Compiled;
import io.rowcast.internal.compile.CompiledQuery;
import io.rowcast.internal.compile.QueryCompiler;
import io.rowcast.internal.compile.RetainedQuery;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.fold.Lifetime;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.plan.WindowPlan;
import io.rowcast.internal.read.RereadPlan;
import io.rowcast.internal.result.OpaqueKeys;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.result.RowLayout;
import io.rowcast.internal.retain.ScanSpec;
import io.rowcast.internal.template.Templates;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compiles queries, and picks the cheapest tier that is exact. Thread-safe. */
final class Planner {
    private final Catalog catalog;
    private final OpaqueKeys opaqueKeys;
    private final QueryCompiler compiler;
    private final Set<Table> partialOldRows;
    private final boolean generatedColumns;
    private final long quota;

    Planner(Catalog catalog, EngineSettings settings) {
        this.catalog = catalog;
        this.opaqueKeys = new OpaqueKeys(settings.keySecret());
        this.compiler = new QueryCompiler(catalog.analyzer(), catalog.values(), opaqueKeys);
        this.partialOldRows = settings.partialOldRows();
        this.generatedColumns = settings.generatedColumns();
        this.quota = settings.retainedBytes();
    }

    /**
     * How a request is served.
     *
     * @param request with the options that its query implies
     * @param compiled null for an inspected query
     * @param result null for one that is inspected or retained
     * @param rereadReason null unless its tier is REREAD
     */
    record Choice(
            Request request,
            @Nullable Compiled compiled,
            @Nullable SharedResult result,
            @Nullable String rereadReason) {}

    /** @throws RowcastException if the query is wrong, or cannot be kept exact under the request's options */
    Choice choose(Request asked) {
        ReadOptions options = asked.reads();
        Query query = asked.query();
        if (options.plan() != null) {
            if (!options.lifetime().isUnlimited()) {
                throw options.lifetime()
                        .refusal("a query on TUMBLE or HOP that the engine can keep itself, but " + options.reason());
            }
            return new Choice(asked, null, null, options.reason());
        }
        Compiled compiled = compiler.compile(query.sql(), query::bindsFor, options.lifetime());
        if (!(compiled instanceof CompiledQuery single)) {
            return retain(asked, (RetainedQuery) compiled);
        }
        SelectPlan plan = single.plan();
        SharedResult result = resultOf(single);
        Request request = plan.grouping() == null ? asked : asked.withSnapshot();
        String lack = lackOfRows(plan, result.table, options.snapshot());
        boolean hasAll = lack == null && (generatedColumns || !result.table.hasGeneratedColumns());
        String reason = hasAll ? null : obstacle(result.table, columnsRead(plan));
        if (reason == null && lack != null && options.lifetime().isUnlimited()) {
            return retain(request, compiler.retain(query.sql(), query::bindsFor, options.lifetime()));
        }
        reason = reason == null ? lack : reason;
        if (reason != null && !options.rereadAllowed()) {
            throw ErrorCode.NEEDS_REREAD.exception(reason);
        }
        return new Choice(request.orderedBy(single.order()), single, result, reason);
    }

    /** All that a query can be registered as. */
    List<Compiled> variants(Query query, List<Lifetime> lifetimes) {
        Compiled compiled = compiler.compile(query.sql(), query::bindsFor, Lifetime.UNLIMITED);
        if (!(compiled instanceof CompiledQuery single)) {
            return List.of(compiled);
        }
        List<Compiled> variants = new ArrayList<>();
        for (Lifetime lifetime : lifetimes) {
            if (lifetime.obstacle(single.plan()) == null) {
                variants.add(compiler.compile(query.sql(), query::bindsFor, lifetime));
            }
        }
        if (lackOfRows(single.plan(), catalog.table(single.plan().table()), true) != null) {
            try {
                variants.add(compiler.retain(query.sql(), query::bindsFor, Lifetime.UNLIMITED));
            } catch (RowcastException onlyTheDatabaseCanSortIt) {
                return variants;
            }
        }
        return variants;
    }

    SharedResult resultOf(CompiledQuery query) {
        return new SharedResult(query, catalog.table(query.plan().table()));
    }

    QueryDescription describe(Request request) {
        Choice choice = choose(request);
        ReadOptions options = choice.request().reads();
        if (choice.compiled() instanceof RetainedQuery retained) {
            return describe(retained, options);
        }
        if (!(choice.compiled() instanceof CompiledQuery single)) {
            return describe(Objects.requireNonNull(options.plan()), options);
        }
        SelectPlan plan = single.plan();
        SharedResult result = Objects.requireNonNull(choice.result());
        return new Description(
                choice.rereadReason() == null ? result.tier() : Tier.REREAD,
                choice.rereadReason(),
                options.snapshot(),
                List.of(result.table),
                columns(result.shape().layout()),
                columnsRead(plan).stream().map(result.table.columns()::get).toList(),
                result.describeAccess(plan.table()));
    }

    /** The filters whose changes make an inspected query be read again. */
    List<SharedResult> triggers(RereadPlan plan) {
        return plan.triggers().stream()
                .map(trigger -> resultOf(compile(trigger)))
                .distinct()
                .toList();
    }

    /** The same for a retained query. */
    List<SharedResult> triggers(RetainedQuery compiled, Query query) {
        @Nullable Object[] binds = query.bindsFor(catalog.analyzer().scan(query.sql()));
        return compiled.plan().scans().stream()
                .map(scan -> resultOf(compiler.changesOf(scan, binds)))
                .distinct()
                .toList();
    }

    AnswerShape formOf(RereadPlan plan) {
        return AnswerShape.of(plan.statement().sql(), layout(plan), plan.key(), opaqueKeys);
    }

    /** With the keys of a shape that the engine has given the query's rows, if the answers' have the same cells. */
    AnswerShape formOf(RereadPlan plan, ResultShape retained) {
        AnswerShape form = formOf(plan);
        return Inquiry.layoutOf(form.shape()).equals(Inquiry.layoutOf(retained))
                ? new AnswerShape(form.read(), retained)
                : form;
    }

    private RowLayout layout(RereadPlan plan) {
        return new RowLayout(plan.names(), plan.types(), catalog.values());
    }

    OpaqueKeys opaqueKeys() {
        return opaqueKeys;
    }

    private Choice retain(Request asked, RetainedQuery compiled) {
        for (ScanSpec scan : compiled.scans()) {
            String reason = obstacle(catalog.table(scan.table()), scan.columns());
            if (reason != null) {
                throw ErrorCode.NEEDS_REREAD.exception(reason);
            }
        }
        long own = asked.reads().quota();
        Request request = (compiled.plan().aggregates() ? asked.withSnapshot() : asked)
                .retaining(new Retainable(compiled, own == 0 ? quota : own));
        return new Choice(request, compiled, null, null);
    }

    private QueryDescription describe(RetainedQuery compiled, ReadOptions options) {
        List<ScanSpec> scans = compiled.scans();
        return new Description(
                Tier.RETAIN,
                null,
                options.snapshot(),
                scans.stream()
                        .map(scan -> catalog.table(scan.table()))
                        .distinct()
                        .toList(),
                columns(compiled.shape().layout()),
                scans.stream()
                        .flatMap(scan -> scan.columns().stream()
                                .map(catalog.table(scan.table()).columns()::get))
                        .distinct()
                        .toList(),
                scans.stream()
                        .map(scan -> scan.table().name() + ": " + scan.describeAccess())
                        .distinct()
                        .collect(Collectors.joining("; ")));
    }

    private QueryDescription describe(RereadPlan plan, ReadOptions options) {
        List<SharedResult> triggers = triggers(plan);
        String access = triggers.stream()
                .map(trigger -> trigger.table + ": " + trigger.describeAccess(trigger.table.definition()))
                .collect(Collectors.joining("; "));
        List<Table> tables =
                triggers.stream().map(trigger -> trigger.table).distinct().toList();
        return new Description(
                Tier.REREAD, options.reason(), options.snapshot(), tables, columns(layout(plan)), List.of(), access);
    }

    private CompiledQuery compile(RereadPlan.Trigger trigger) {
        if (trigger.sql() == null) {
            return compiler.everyChange(trigger.table());
        }
        try {
            Query query = Query.of(trigger.sql(), trigger.binds().toArray());
            return compiler.compile(query.sql(), query::bindsFor, Lifetime.UNLIMITED) instanceof CompiledQuery single
                    ? single
                    : compiler.everyChange(trigger.table());
        } catch (RowcastException refusal) {
            // A wider trigger only costs reads.
            return compiler.everyChange(trigger.table());
        }
    }

    /** Why a query on one table cannot be followed from the source's changes alone; null if it can. */
    private @Nullable String lackOfRows(SelectPlan plan, Table table, boolean snapshot) {
        if (!partialOldRows.isEmpty() && partialOldRows.contains(table)) {
            return lackOfOldRows(table);
        }
        if (snapshot && plan.grouping() == null && plan.table().key().isEmpty()) {
            return table + " has no primary key, so a snapshot's equal rows can be told apart only by counting them";
        }
        return null;
    }

    /** Why not even retained rows make up for what the changes of a table lack; null if they do. */
    private @Nullable String obstacle(Table table, List<Integer> columnsRead) {
        boolean partial = partialOldRows.contains(table);
        if (partial && table.key().isEmpty()) {
            return lackOfOldRows(table) + ", and it has no primary key";
        }
        for (int position : columnsRead) {
            Column column = table.columns().get(position);
            if (column.generated() && !generatedColumns && (partial || !table.computes(position))) {
                return "the query reads generated column '" + column.name()
                        + "', which the change stream leaves out and the engine cannot compute"
                        + (table.computes(position) ? " without whole rows" : "");
            }
        }
        return null;
    }

    private static String lackOfOldRows(Table table) {
        return "changes to " + table + " carry only the key of the old row, because its replica identity is not FULL";
    }

    static List<Column> columns(RowLayout layout) {
        return IntStream.range(0, layout.names().size())
                .mapToObj(i -> new Column(layout.names().get(i), layout.types().get(i), false))
                .toList();
    }

    static List<Integer> columnsRead(SelectPlan plan) {
        WindowPlan window = plan.window();
        Stream<Expr> beforeOutputs =
                window == null ? Stream.of(plan.filter()) : Stream.of(plan.filter(), window.time(), window.filter());
        Stream<Expr> sorted = plan.grouping() == null
                ? plan.order().items().stream().map(SelectPlan.Order.Item::value)
                : Stream.empty();
        return Stream.of(beforeOutputs, plan.outputs().stream().map(SelectPlan.Output::value), sorted)
                .flatMap(expressions -> expressions)
                .flatMap(expression -> Templates.leaves(expression, Expr.ColumnRef.class).stream())
                .map(Expr.ColumnRef::position)
                .filter(position -> position < plan.table().columns().size())
                .distinct()
                .sorted()
                .toList();
    }

    private record Description(
            Tier tier,
            @Nullable String reason,
            boolean hasSnapshot,
            List<Table> tables,
            List<Column> columns,
            List<Column> columnsRead,
            String access)
            implements QueryDescription {}
}
