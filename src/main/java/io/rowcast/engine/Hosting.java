package io.rowcast.engine;

import io.rowcast.internal.bridge.Backlog;
import io.rowcast.internal.bridge.Bridge;
import io.rowcast.internal.bridge.ChangeWriter;
import io.rowcast.internal.bridge.Handover;
import io.rowcast.internal.bridge.Inheritance;
import io.rowcast.internal.bridge.Nudge;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The engine's end of the {@link Bridge}. */
final class Hosting implements Bridge {

    @Override
    public Handover handOver(SubscriptionEngine engine, List<Request> requests, String position) {
        return engine.handOver(requests, position);
    }

    @Override
    public Inheritance inherit(SubscriptionEngine engine, Handover handover, String position) {
        return engine.inherit((Estate) handover, position);
    }

    @Override
    public Backlog openBacklog(SubscriptionEngine engine, long maxBytes) {
        return engine.openBacklog(maxBytes);
    }

    @Override
    public void afterWantedReads(SubscriptionEngine engine, Runnable action) {
        engine.afterWantedReads(action);
    }

    @Override
    public EngineSettings withVersions(EngineSettings settings, BiFunction<Table, List<Column>, String> ofColumns) {
        return settings.withVersions(ofColumns);
    }

    @Override
    public StoredFormat marking(Catalog catalog, Map<Table, List<String>> marks) {
        return new StoredFormat(catalog, marks);
    }

    @Override
    public ChangeWriter changeWriter(StoredFormat format) {
        return format.changeWriter();
    }

    @Override
    public List<RowChange> readChanges(StoredFormat format, byte[] bytes) {
        return format.readChanges(bytes);
    }

    @Override
    public boolean run(JdbcReader reader, Read read, Predicate<Fence> begin, Nudge nudge) throws SQLException {
        return reader.run(read, begin, nudge);
    }

    @Override
    public boolean hasColumnsOf(JdbcReader reader, Table table) throws SQLException {
        return reader.hasColumnsOf(table);
    }

    @Override
    public String role(JdbcReader reader) throws SQLException {
        return reader.role();
    }

    @Override
    public void checkRole(JdbcReader reader, String role) throws SQLException {
        reader.checkRole(role);
    }

    @Override
    public AccessRules accessRules(JdbcReader reader) throws SQLException {
        return reader.accessRules();
    }

    @Override
    public String accessStamp(JdbcReader reader) throws SQLException {
        return reader.accessStamp();
    }

    @Override
    public boolean hasRule(AccessRules rules, Table table) {
        return rules.hasRule(table);
    }

    @Override
    public boolean isProtected(AccessRules rules, Table table) {
        return rules.isProtected(table);
    }

    @Override
    public boolean protectsAnyTable(AccessRules rules) {
        return rules.protectsAnyTable();
    }

    @Override
    public boolean filters(AccessRules rules, String role, Table table) {
        return rules.filters(role, table);
    }

    @Override
    public long digest(AccessRules rules, @Nullable String role, Collection<Table> tables) {
        return rules.digest(role, tables);
    }

    @Override
    public List<Table> tablesReadByPolicies(AccessRules rules, Table table) {
        return rules.tablesReadByPolicies(table);
    }

    @Override
    public List<Table> ownTables(QueryDescription query) {
        return ((Planner.Description) query).ownTables();
    }

    @Override
    public long ruleDigest(QueryDescription query) {
        return ((Planner.Description) query).ruleDigest();
    }

    @Override
    public @Nullable String indirectProtection(QueryDescription query, AccessRules rules) {
        return ((Planner.Description) query).indirectProtection(rules);
    }

    @Override
    public String views(Inspection inspection) {
        return inspection.plan().views();
    }

    @Override
    public boolean isDefinedAs(Table table, Table other) {
        return table.isDefinedAs(other);
    }

    @Override
    public Query unbound(String sql) {
        return Query.unbound(sql);
    }
}
