package io.rowcast.engine;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.compile.Compiled;
import io.rowcast.internal.compile.CompiledQuery;
import io.rowcast.internal.compile.QueryCompiler;
import io.rowcast.internal.compile.Restricted;
import io.rowcast.internal.compile.RetainedQuery;
import io.rowcast.internal.fold.Lifetime;
import io.rowcast.internal.plan.FoldedRule;
import io.rowcast.internal.read.RereadPlan;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the filters whose changes make a REREAD query be read again. A wider one only costs reads. Thread-safe. */
final class Triggers {
    private final Catalog catalog;
    private final QueryCompiler compiler;

    Triggers(Catalog catalog, QueryCompiler compiler) {
        this.catalog = catalog;
        this.compiler = compiler;
    }

    /** Of an inspected query. For a caller, a row can also come or go by a column or a table that only a policy reads. */
    List<SharedResult> of(RereadPlan plan, @Nullable Viewer viewer) {
        Stream<CompiledQuery> own = plan.triggers().stream().map(trigger -> {
            if (trigger.sql() == null || (viewer != null && !canNarrow(plan, trigger.table(), viewer))) {
                return compiler.everyChange(trigger.table());
            }
            Query query = Query.of(trigger.sql(), trigger.binds().toArray());
            try {
                return compile(query, viewer) instanceof CompiledQuery single
                        ? single
                        : compiler.everyChange(trigger.table());
            } catch (RowcastException refusal) {
                return compiler.everyChange(trigger.table());
            }
        });
        Set<Table> others = new LinkedHashSet<>(viewer == null ? Set.of() : readByPolicies(viewer));
        plan.tablesOfRules().forEach(table -> others.add(catalog.table(table)));
        return results(Stream.concat(own, everyChangeOf(others)));
    }

    /** Of a retained query. */
    List<SharedResult> of(Retainable retained) {
        RetainedQuery compiled = retained.compiled();
        if (retained.memberships() != null) {
            return results(everyChangeOf(
                    Objects.requireNonNull(retained.viewer()).access().keySet()));
        }
        return results(compiled.plan().scans().stream()
                .map(scan -> compiler.changesOf(scan, compiled.binds().toArray())));
    }

    /** Whether the policies of a query may depend on the clock, or on tables that they do not name. */
    static boolean hasOpaquePolicies(RereadPlan plan, @Nullable Viewer viewer) {
        if (viewer == null || takesDetour(plan, viewer)) {
            return viewer != null;
        }
        try {
            viewer.access().keySet().forEach(table -> viewer.role().of(table.definition()));
            return false;
        } catch (RowcastException unfoldable) {
            return true;
        }
    }

    private static boolean canNarrow(RereadPlan plan, TableDefinition table, Viewer viewer) {
        return !takesDetour(plan, viewer) && isPlain(table, viewer);
    }

    /** Whether a table's rule, if it has one, is a filter on its own rows alone. */
    private static boolean isPlain(TableDefinition table, Viewer viewer) {
        try {
            FoldedRule rule = viewer.rowRules().of(table);
            return rule == null || rule.parameters().stream().noneMatch(FoldedRule.Members.class::isInstance);
        } catch (RowcastException unfoldable) {
            return false;
        }
    }

    /** A view reads under its owner's policies, and a partition under its own, not those of the caller for its table. */
    private static boolean takesDetour(RereadPlan plan, Viewer viewer) {
        return !plan.detours().isEmpty()
                && (viewer.rules().rowSecurityBehind(plan) != null
                        || viewer.access().keySet().stream().anyMatch(viewer.rules()::hasRowSecurity));
    }

    private Compiled compile(Query query, @Nullable Viewer viewer) {
        if (viewer == null) {
            return compiler.compile(query.sql(), query::bindsFor, Lifetime.UNLIMITED);
        }
        Restricted restricted =
                compiler.restrict(query.sql(), query::bindsFor, Lifetime.UNLIMITED, false, viewer.rowRules());
        return restricted.bind().apply(CallerQuery.valuesOf(restricted.parameters(), viewer, List.of()));
    }

    Set<Table> readByPolicies(Viewer viewer) {
        return viewer.access().values().stream()
                .flatMap(access -> Stream.ofNullable(access.rule()))
                .flatMap(rule -> rule.tables().stream())
                .flatMap(name -> catalog.findTable(name.schema(), name.name()).stream())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private Stream<CompiledQuery> everyChangeOf(Set<Table> tables) {
        return tables.stream().map(table -> compiler.everyChange(table.definition()));
    }

    private List<SharedResult> results(Stream<CompiledQuery> filters) {
        return filters.map(filter ->
                        new SharedResult(filter, catalog.table(filter.plan().table()), null))
                .distinct()
                .toList();
    }
}
