package io.rowcast.engine;

import io.rowcast.Caller;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.compile.Compiled;
import io.rowcast.internal.compile.CompiledQuery;
import io.rowcast.internal.compile.QueryCompiler;
import io.rowcast.internal.compile.Restricted;
import io.rowcast.internal.compile.RetainedQuery;
import io.rowcast.internal.compile.RowRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.fold.Lifetime;
import io.rowcast.internal.plan.FoldedRule;
import io.rowcast.internal.retain.ScanSpec;
import io.rowcast.internal.type.SqlArray;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compiles one query under its caller's grants and read rules. */
final class CallerQuery {
    private final Catalog catalog;
    private final QueryCompiler compiler;
    private final Query query;
    private final Lifetime lifetime;
    private final Viewer viewer;
    private final RoleRules role;
    private final Compiled written;

    /**
     * Checks the grants.
     *
     * @param written the query without the rules
     * @param viewer has its access to the query's tables
     */
    CallerQuery(
            Catalog catalog, QueryCompiler compiler, Query query, Lifetime lifetime, Compiled written, Viewer viewer) {
        this.catalog = catalog;
        this.compiler = compiler;
        this.query = query;
        this.lifetime = lifetime;
        this.viewer = viewer;
        this.role = viewer.role();
        this.written = written;
        if (written instanceof CompiledQuery single) {
            requireGrants(single.plan().table(), Planner.columnsRead(single.plan()));
        } else {
            requireGrants((RetainedQuery) written);
        }
    }

    static List<TableDefinition> tablesOf(Compiled compiled) {
        return compiled instanceof RetainedQuery retained
                ? retained.scans().stream().map(ScanSpec::table).distinct().toList()
                : List.of(((CompiledQuery) compiled).plan().table());
    }

    /** The value of each parameter of a rule. The sets are those of its memberships, in order. */
    static List<@Nullable Object> valuesOf(
            List<FoldedRule.Parameter> parameters, Viewer viewer, List<List<Object>> sets) {
        Caller caller = viewer.caller();
        List<@Nullable Object> values = new ArrayList<>(parameters.size());
        Iterator<List<Object>> set = sets.iterator();
        for (FoldedRule.Parameter parameter : parameters) {
            if (parameter instanceof FoldedRule.Setting setting) {
                values.add(settingOf(viewer, setting.name()));
            } else if (parameter instanceof FoldedRule.Value value) {
                values.add(viewer.applied().valueOf(value));
            } else if (parameter instanceof FoldedRule.Members) {
                values.add(new SqlArray(set.hasNext() ? set.next() : List.of(), 1));
            } else {
                values.add(caller.role());
            }
        }
        return values;
    }

    /** A default is not folded, since each connection has the one that there was when it was opened. */
    private static @Nullable String settingOf(Viewer viewer, String name) {
        String value = viewer.caller().settings().get(name);
        if (value == null && viewer.rules().hasDefault(name)) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "a policy reads " + name + ", which the caller lacks and for which the database has a default");
        }
        return value;
    }

    /** In the cheapest tier. A rule with a membership needs held rows, to take them out when the membership ends. */
    Compiled compile() {
        if (!(written instanceof CompiledQuery single)
                || hasMemberships(single.plan().table(), viewer.rowRules())) {
            return retain();
        }
        requireForEngine(
                single.plan().table(),
                viewer.applied().columnsRead(single.plan().table()));
        if (single.plan().grouping() == null) {
            requireForEngine(single.plan().table(), single.plan().table().key());
        }
        return bind(restrict(false), List.of());
    }

    /** With every membership empty. */
    RetainedQuery retain() {
        return heldRowsOf(restrict(true));
    }

    /** Null if its rules have none. */
    @Nullable
    Memberships memberships() {
        Restricted restricted = restrict(true);
        List<Memberships.Source> sets = restricted.parameters().stream()
                .filter(FoldedRule.Members.class::isInstance)
                .map(members -> sourceOf((FoldedRule.Members) members))
                .toList();
        if (sets.isEmpty()) {
            return null;
        }
        boolean isFilter =
                written instanceof CompiledQuery single && single.plan().grouping() == null;
        return new Memberships(
                sets,
                values -> (RetainedQuery) bind(restricted, values),
                isFilter ? values -> (CompiledQuery) bind(restrict(false), values) : null);
    }

    /** The database applies a table's own grants and policies inside the policy that names it. */
    private Memberships.Source sourceOf(FoldedRule.Members members) {
        Query own = Query.of(
                members.sql(), valuesOf(members.parameters(), viewer, List.of()).toArray());
        RetainedQuery plain = compiler.retain(own.sql(), own::bindsFor, Lifetime.UNLIMITED);
        for (TableDefinition table : tablesOf(plain)) {
            if (!viewer.access().containsKey(catalog.table(table)) || hasMemberships(table, role)) {
                throw ErrorCode.NEEDS_REREAD.exception(
                        "a policy reads " + table.name() + ", whose own policies read another table");
            }
        }
        requireGrants(plain);
        return new Memberships.Source(
                own, heldRowsOf(compiler.restrict(own.sql(), own::bindsFor, Lifetime.UNLIMITED, true, role)));
    }

    private RetainedQuery heldRowsOf(Restricted restricted) {
        RetainedQuery compiled = (RetainedQuery) bind(restricted, List.of());
        compiled.scans().forEach(scan -> requireForEngine(scan.table(), scan.columns()));
        return compiled;
    }

    private Restricted restrict(boolean retained) {
        return compiler.restrict(query.sql(), query::bindsFor, lifetime, retained, viewer.rowRules());
    }

    private Compiled bind(Restricted restricted, List<List<Object>> sets) {
        return restricted.bind().apply(valuesOf(restricted.parameters(), viewer, sets));
    }

    private static boolean hasMemberships(TableDefinition table, RowRules rules) {
        FoldedRule rule = rules.of(table);
        return rule != null && rule.parameters().stream().anyMatch(FoldedRule.Members.class::isInstance);
    }

    /** A scan has its table's key whether the query reads that or not. */
    private void requireGrants(RetainedQuery compiled) {
        for (ScanSpec scan : compiled.scans()) {
            List<Integer> key = scan.table().key();
            requireGrants(
                    scan.table(),
                    scan.columns().stream()
                            .filter(column -> !key.contains(column))
                            .toList());
        }
    }

    private void requireGrants(TableDefinition table, List<Integer> columns) {
        String denial = role.access(table).denial();
        if (denial != null) {
            throw ErrorCode.ACCESS_DENIED.exception(denial);
        }
        String column = firstDenied(table, columns);
        if (column != null) {
            throw ErrorCode.ACCESS_DENIED.exception("role " + viewer.caller().role() + " may not read column '" + column
                    + "' of " + table.name() + ". Grant it SELECT on that, or leave the column out");
        }
    }

    /** The engine's reads run as the caller too. */
    private void requireForEngine(TableDefinition table, List<Integer> columns) {
        String column = firstDenied(table, columns);
        if (column != null) {
            throw ErrorCode.NEEDS_REREAD.exception("role " + viewer.caller().role() + " may not read column '" + column
                    + "' of " + table.name() + ", which the engine needs for its key or its policies");
        }
    }

    private @Nullable String firstDenied(TableDefinition table, List<Integer> columns) {
        List<Integer> granted = role.access(table).columns();
        return columns.stream()
                .filter(column -> !granted.contains(column))
                .map(column -> table.columns().get(column).name())
                .findFirst()
                .orElse(null);
    }
}
