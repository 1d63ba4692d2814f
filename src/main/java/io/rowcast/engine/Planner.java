package io.rowcast.engine;

import io.rowcast.RowcastException;
import io.rowcast.Tier;
import io.rowcast.internal.answer.AnswerShape;
import io.rowcast.internal.catalog.TableDefinition;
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
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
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
    private final boolean nonFiniteNumbers;
    private final long quota;
    private final Triggers triggers;

    Planner(Catalog catalog, EngineSettings settings) {
        this.catalog = catalog;
        this.opaqueKeys = new OpaqueKeys(settings.keySecret());
        this.compiler = new QueryCompiler(catalog.analyzer(), catalog.values(), opaqueKeys);
        this.partialOldRows = settings.partialOldRows();
        this.generatedColumns = settings.generatedColumns();
        this.nonFiniteNumbers = settings.nonFiniteNumbers();
        this.quota = settings.retainedBytes();
        this.triggers = new Triggers(catalog, compiler);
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
            if (options.viewer() != null) {
                options.viewer().requireRoleFor(options.plan());
            }
            Stream<TableDefinition> tables = options.plan().triggers().stream().map(RereadPlan.Trigger::table);
            return new Choice(viewing(asked, tables, null), null, null, options.reason());
        }
        Compiled written = compiler.compile(query.sql(), query::bindsFor, options.lifetime());
        if (options.viewer() == null) {
            return choose(
                    asked, written, () -> compiler.retain(query.sql(), query::bindsFor, options.lifetime()), null);
        }
        Request request = viewing(asked, CallerQuery.tablesOf(written).stream(), keyOf(written));
        CallerQuery restricted = new CallerQuery(
                catalog,
                compiler,
                query,
                options.lifetime(),
                written,
                Objects.requireNonNull(request.reads().viewer()));
        return choose(request, restricted.compile(), restricted::retain, restricted);
    }

    /** Equal for equivalent queries. */
    Object keyOf(Compiled compiled) {
        return compiled instanceof CompiledQuery single ? resultOf(single) : ((RetainedQuery) compiled).identity();
    }

    private Request viewing(Request request, Stream<TableDefinition> tables, @Nullable Object written) {
        Viewer viewer = request.reads().viewer();
        return viewer == null
                ? request
                : request.viewedBy(viewer.reading(
                        tables.map(catalog::table).toList(),
                        catalog,
                        written,
                        request.reads().plan()));
    }

    private Choice choose(
            Request asked, Compiled compiled, Supplier<RetainedQuery> retained, @Nullable CallerQuery restricted) {
        ReadOptions options = asked.reads();
        if (!(compiled instanceof CompiledQuery single)) {
            return retain(asked, (RetainedQuery) compiled, restricted == null ? null : restricted.memberships());
        }
        SelectPlan plan = single.plan();
        SharedResult result = new SharedResult(single, catalog.table(plan.table()), options.viewer());
        Request request = plan.grouping() == null ? asked : asked.withSnapshot();
        String lack = lackOfRows(plan, result.table, options.snapshot());
        boolean hasAll = lack == null && (generatedColumns || !result.table.hasGeneratedColumns());
        String reason = hasAll ? null : obstacle(result.table, columnsRead(plan));
        if (reason == null && lack != null && options.lifetime().isUnlimited()) {
            return retain(request, retained.get(), null);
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
        return new SharedResult(query, catalog.table(query.plan().table()), null);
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
                options,
                List.of(result.table),
                columns(result.shape().layout()),
                columnsRead(plan).stream().map(result.table.columns()::get).toList(),
                result.describeAccess(plan.table()));
    }

    Triggers triggers() {
        return triggers;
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

    private Choice retain(Request asked, RetainedQuery compiled, @Nullable Memberships memberships) {
        List<ScanSpec> scans = new ArrayList<>(compiled.scans());
        if (memberships != null) {
            memberships.sets().forEach(set -> scans.addAll(set.compiled().scans()));
        }
        for (ScanSpec scan : scans) {
            String reason = obstacle(catalog.table(scan.table()), scan.columns());
            if (reason != null) {
                throw ErrorCode.NEEDS_REREAD.exception(reason);
            }
        }
        long own = asked.reads().quota();
        Request request = (compiled.plan().aggregates() ? asked.withSnapshot() : asked)
                .retaining(new Retainable(
                        compiled, own == 0 ? quota : own, asked.reads().viewer(), memberships));
        return new Choice(request, compiled, null, null);
    }

    private QueryDescription describe(RetainedQuery compiled, ReadOptions options) {
        List<ScanSpec> scans = compiled.scans();
        return new Description(
                Tier.RETAIN,
                null,
                options,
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
        List<SharedResult> filters = triggers.of(plan, options.viewer());
        String access = filters.stream()
                .map(trigger -> trigger.table + ": " + trigger.describeAccess(trigger.table.definition()))
                .collect(Collectors.joining("; "));
        List<Table> tables = plan.triggers().stream()
                .map(trigger -> catalog.table(trigger.table()))
                .distinct()
                .filter(table -> !isOnlyReadByPolicies(table, plan, options.viewer()))
                .toList();
        return new Description(
                Tier.REREAD, options.reason(), options, tables, columns(layout(plan)), List.of(), access);
    }

    /** The database reports the tables of a caller's policies among the query's. */
    private boolean isOnlyReadByPolicies(Table table, RereadPlan plan, @Nullable Viewer viewer) {
        String name = table.definition().name().name();
        return viewer != null
                && triggers.readByPolicies(viewer).contains(table)
                && catalog.analyzer().syntax().tokens(plan.statement().sql()).stream()
                        .noneMatch(token -> token.isName()
                                && catalog.dialect().storedName(token.text()).equals(name));
    }

    /** Why a query on one table cannot be followed from the source's changes alone; null if it can. */
    private @Nullable String lackOfRows(SelectPlan plan, Table table, boolean snapshot) {
        if (!partialOldRows.isEmpty() && partialOldRows.contains(table)) {
            return lackOfOldRows(table);
        }
        if (snapshot && plan.grouping() == null && plan.table().key().isEmpty()) {
            return table + " has no primary key, so a snapshot's equal rows can be told apart only by counting them";
        }
        return nonFiniteNumbers ? null : lackOfNulls(table, columnsRead(plan));
    }

    /** For a source that does not tell NULL from NaN. */
    private static @Nullable String lackOfNulls(Table table, List<Integer> columnsRead) {
        for (int position : columnsRead) {
            Column column = table.columns().get(position);
            Class<?> type = column.javaType();
            if ((type == BigDecimal.class || type == Double.class || type == Float.class)
                    && table.definition().columns().get(position).nullable()) {
                return "the change stream does not tell NULL from NaN or an infinity in column '" + column.name()
                        + "' of " + table;
            }
        }
        return null;
    }

    /** Why not even retained rows make up for what the changes of a table lack; null if they do. */
    private @Nullable String obstacle(Table table, List<Integer> columnsRead) {
        boolean partial = partialOldRows.contains(table);
        if (partial && table.key().isEmpty()) {
            return lackOfOldRows(table) + ", and it has no primary key";
        }
        String nulls = nonFiniteNumbers || !table.key().isEmpty() ? null : lackOfNulls(table, columnsRead);
        if (nulls != null) {
            return nulls + ", which has no primary key";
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

    record Description(
            Tier tier,
            @Nullable String reason,
            ReadOptions options,
            List<Table> ownTables,
            List<Column> columns,
            List<Column> columnsRead,
            String access)
            implements QueryDescription {

        @Override
        public boolean hasSnapshot() {
            return options.snapshot();
        }

        @Override
        public List<Table> tables() {
            Viewer viewer = options.viewer();
            return viewer == null
                    ? ownTables
                    : viewer.access().keySet().stream()
                            .filter(viewer.rules()::hasOwnRows)
                            .toList();
        }

        @Override
        public boolean isRuleFolded() {
            Viewer viewer = options.viewer();
            return viewer != null && viewer.hasRule() && tier != Tier.REREAD;
        }

        long ruleDigest() {
            Viewer viewer = options.viewer();
            return viewer == null ? 0 : viewer.ruleDigest();
        }

        @Nullable
        String indirectProtection(AccessRules rules) {
            RereadPlan plan = options.plan();
            String secured = plan == null ? null : rules.rowSecurityBehind(plan);
            return secured == null && plan != null && plan.readsUnknownTables() && rules.protectsAnyTable()
                    ? "the query calls a function that may read a table with a read rule"
                    : secured;
        }

        @Override
        public boolean isCurrent(AccessRules rules) {
            Viewer viewer = options.viewer();
            return viewer == null || viewer.isCurrent(rules);
        }
    }
}
