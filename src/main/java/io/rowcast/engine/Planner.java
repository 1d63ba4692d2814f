package io.rowcast.engine;

import io.rowcast.RowcastException;
import io.rowcast.Tier;
import io.rowcast.internal.compile.CompiledQuery;
import io.rowcast.internal.compile.QueryCompiler;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.fold.Lifetime;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.plan.WindowPlan;
import io.rowcast.internal.read.RereadPlan;
import io.rowcast.internal.result.OpaqueKeys;
import io.rowcast.internal.result.RowLayout;
import io.rowcast.internal.template.Templates;
import java.util.List;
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

    Planner(Catalog catalog, EngineSettings settings) {
        this.catalog = catalog;
        this.opaqueKeys = new OpaqueKeys(settings.keySecret());
        this.compiler = new QueryCompiler(catalog.analyzer(), catalog.values(), opaqueKeys);
        this.partialOldRows = settings.partialOldRows();
        this.generatedColumns = settings.generatedColumns();
    }

    CompiledQuery compile(Query query, Lifetime lifetime) {
        return compiler.compile(query.sql(), query::bindsFor, lifetime);
    }

    /** Refuses the options that only the engine's own tiers have. */
    void checkInspected(ReadOptions options) {
        if (!options.lifetime().isUnlimited()) {
            throw options.lifetime()
                    .refusal("a query on TUMBLE or HOP that the engine can keep itself, but " + options.reason());
        }
    }

    SharedResult resultOf(CompiledQuery query) {
        return new SharedResult(query, catalog.table(query.plan().table()));
    }

    /**
     * Why a filter on one table cannot be followed from the source's changes; null if it can.
     *
     * @throws RowcastException if it cannot, and REREAD is not allowed
     */
    @Nullable
    String rereadReason(SelectPlan plan, Table table, ReadOptions options) {
        String reason = obstacle(plan, table, options.snapshot());
        if (reason != null && !options.rereadAllowed()) {
            throw ErrorCode.NEEDS_REREAD.exception(reason);
        }
        return reason;
    }

    QueryDescription describe(Request request) {
        RereadPlan inspected = request.reads().plan();
        if (inspected != null) {
            checkInspected(request.reads());
            return describe(inspected, request.reads());
        }
        CompiledQuery compiled = compile(request.query(), request.reads().lifetime());
        SelectPlan plan = compiled.plan();
        SharedResult result = resultOf(compiled);
        String reason = rereadReason(plan, result.table, request.reads());
        return new Description(
                reason == null ? result.tier() : Tier.REREAD,
                reason,
                request.reads().snapshot() || plan.grouping() != null,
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

    RowLayout layout(RereadPlan plan) {
        return new RowLayout(plan.names(), plan.types(), catalog.values());
    }

    OpaqueKeys opaqueKeys() {
        return opaqueKeys;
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
            return compile(Query.of(trigger.sql(), trigger.binds().toArray()), Lifetime.UNLIMITED);
        } catch (RowcastException refusal) {
            // A wider trigger only costs reads.
            return compiler.everyChange(trigger.table());
        }
    }

    private @Nullable String obstacle(SelectPlan plan, Table table, boolean snapshot) {
        if (!partialOldRows.isEmpty() && partialOldRows.contains(table)) {
            return "changes to " + table
                    + " carry only the key of the old row, because its replica identity is not FULL";
        }
        if (snapshot && plan.grouping() == null && plan.table().key().isEmpty()) {
            return table + " has no primary key, so a snapshot's equal rows can be told apart only by counting them";
        }
        if (!generatedColumns && table.columns().stream().anyMatch(Column::generated)) {
            for (int position : columnsRead(plan)) {
                Column column = table.columns().get(position);
                if (column.generated() && !table.computes(position)) {
                    return "the query reads generated column '" + column.name()
                            + "', which the change stream leaves out and the engine cannot compute";
                }
            }
        }
        return null;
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
        return Stream.concat(beforeOutputs, plan.outputs().stream().map(SelectPlan.Output::value))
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
