package io.rowcast.internal.read;

import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.sql.RuleShape;
import io.rowcast.internal.type.SqlType;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How to follow a query that only the database can answer.
 *
 * @param statement gives the query's columns, then any key columns that it hides
 * @param names of the query's own columns
 * @param types of all the statement's columns
 * @param key the positions of the columns that tell rows apart, none if there is at most one row; null if unknown
 * @param triggers at least one for each table that the query reads, directly or through views
 * @param timed whether the answer can change without a write, as it does with the clock
 * @param readsUnknownTables whether it calls a function that may read any table
 * @param detours the database's views and the partitions that it reads. They have grants and policies of their own
 * @param views the names and definitions of those views, to be compared
 * @param aggregates whether its top level aggregates or groups
 * @param rules null unless it was inspected under the application's read rules
 */
public record RereadPlan(
        ReadStatement statement,
        List<String> names,
        List<SqlType> types,
        @Nullable List<Integer> key,
        List<Trigger> triggers,
        boolean timed,
        boolean readsUnknownTables,
        List<QualifiedName> detours,
        String views,
        boolean aggregates,
        @Nullable Rules rules) {

    /**
     * The application's read rules, which every read of the statement must be given.
     *
     * @param tables those that they read beside their own
     */
    public record Rules(
            Set<RuleShape> shapes, List<TableDefinition> tables, boolean timed, boolean readsUnknownTables) {}

    RereadPlan under(Rules checked) {
        return new RereadPlan(
                statement, names, types, key, triggers, timed, readsUnknownTables, detours, views, aggregates, checked);
    }

    /** The tables that the rules read beside their own. */
    public List<TableDefinition> tablesOfRules() {
        return rules == null ? List.of() : rules.tables;
    }

    /** Equal for plans that can share their reads. The text alone is not enough: a view may have been redefined. */
    public Object identity() {
        List<String> filters = triggers.stream()
                .map(trigger -> trigger.table().name() + " " + trigger.sql())
                .toList();
        return Arrays.<@Nullable Object>asList(statement, names, types, key, filters, timed, readsUnknownTables);
    }

    /**
     * The changes of one table that can change the answer.
     *
     * @param table a partition's root, never the partition
     * @param sql a MATCH query on it, whose result changes whenever the answer may; null for every change
     * @param binds as the program gave them, one for each bind of that text
     */
    public record Trigger(TableDefinition table, @Nullable String sql, List<@Nullable Object> binds) {}
}
