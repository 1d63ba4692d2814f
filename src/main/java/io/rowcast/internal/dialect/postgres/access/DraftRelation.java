package io.rowcast.internal.dialect.postgres.access;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.postgres.catalog.DdlCursor;
import io.rowcast.internal.dialect.postgres.ddl.DraftColumn;
import io.rowcast.internal.dialect.postgres.ddl.DraftTable;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What decides access to a table or view while DDL is being read. */
final class DraftRelation extends Owned {

    final Map<String, DraftPolicy> policies = new HashMap<>();

    DraftTable table;
    boolean rowSecurity;
    boolean forced;

    /** Null unless it is a view that is not materialized. */
    @Nullable
    BoundText query;

    boolean readsAsInvoker;

    private final Map<DraftColumn, Acl> columns = new HashMap<>();

    /** By name, since DDL does not tell a view's columns. */
    private final Map<String, Acl> viewColumns = new HashMap<>();

    /** A policy for any command. The conditions are null if it lacks them. */
    record DraftPolicy(
            boolean permissive,
            boolean forReads,
            List<DraftRole> roles,
            @Nullable BoundText using,
            @Nullable BoundText check) {}

    DraftRelation(DraftTable table, DraftRole owner) {
        super(owner);
        this.table = table;
    }

    Acl column(String name, DdlCursor source) {
        if (table.isView()) {
            return viewColumns.computeIfAbsent(name, first -> new Acl());
        }
        DraftColumn column =
                table.findColumn(name).orElseThrow(() -> source.error(table.name() + " has no column '" + name + "'"));
        return columns.computeIfAbsent(column, first -> new Acl());
    }

    void renameViewColumn(String from, String to) {
        Acl moved = viewColumns.remove(from);
        if (moved != null) {
            viewColumns.put(to, moved);
        }
    }

    @Override
    List<Acl> acls() {
        return Stream.of(List.of(acl), columns.values(), viewColumns.values())
                .flatMap(Collection::stream)
                .toList();
    }

    Relation build(DatabaseSchema database) {
        Map<String, Set<String>> readers = new HashMap<>();
        table.columns()
                .forEach(column -> readers.put(
                        column.name(), columns.getOrDefault(column, new Acl()).grantees()));
        TableDefinition described = database.tables().get(table.name());
        if (table.isView() && described != null) {
            described.columns().forEach(column -> readers.put(column.name(), Set.of()));
        }
        viewColumns.forEach((name, granted) -> readers.put(name, granted.grantees()));
        return new Relation(
                acl.grantees(),
                readers,
                rowSecurity ? new Relation.RowSecurity(forced ? null : owner.name, readPolicies()) : null,
                query == null
                        ? null
                        : new Relation.View(readsAsInvoker ? null : owner.name, query.sql(), query.uses()));
    }

    private Set<Policy> readPolicies() {
        Set<Policy> built = new HashSet<>();
        policies.forEach((name, policy) -> {
            BoundText using = policy.using();
            if (policy.forReads() && using != null) {
                // The policy goes with whatever either of its conditions needs.
                Stream.concat(Stream.of(using), Stream.ofNullable(policy.check()))
                        .forEach(text -> text.requireUnchanged("policy " + name + " of " + table.name()));
                built.add(new Policy(policy.permissive(), DraftRole.names(policy.roles()), using.sql(), using.uses()));
            }
        });
        return built;
    }
}
