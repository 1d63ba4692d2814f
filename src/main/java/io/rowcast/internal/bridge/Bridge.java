package io.rowcast.internal.bridge;

import io.rowcast.engine.AccessRules;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.Column;
import io.rowcast.engine.EngineSettings;
import io.rowcast.engine.Fence;
import io.rowcast.engine.Inspection;
import io.rowcast.engine.JdbcReader;
import io.rowcast.engine.Query;
import io.rowcast.engine.QueryDescription;
import io.rowcast.engine.Read;
import io.rowcast.engine.Request;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.StoredFormat;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.engine.Table;
import java.lang.reflect.Constructor;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Calls that the engine's types keep from the public. Each is the package-private method of its name, which has the contract. */
public interface Bridge {

    Bridge BRIDGE = load();

    Handover handOver(SubscriptionEngine engine, List<Request> requests, String position);

    Inheritance inherit(SubscriptionEngine engine, Handover handover, String position);

    Backlog openBacklog(SubscriptionEngine engine, long maxBytes);

    void afterWantedReads(SubscriptionEngine engine, Runnable action);

    EngineSettings withVersions(EngineSettings settings, BiFunction<Table, List<Column>, String> ofColumns);

    /** A format whose row changes give a cell only to a column with the same mark, of which it takes one for each column. */
    StoredFormat marking(Catalog catalog, Map<Table, List<String>> marks);

    ChangeWriter changeWriter(StoredFormat format);

    List<RowChange> readChanges(StoredFormat format, byte[] bytes);

    boolean run(JdbcReader reader, Read read, Predicate<Fence> begin, Nudge nudge) throws SQLException;

    boolean hasColumnsOf(JdbcReader reader, Table table) throws SQLException;

    String role(JdbcReader reader) throws SQLException;

    void checkRole(JdbcReader reader, String role) throws SQLException;

    AccessRules accessRules(JdbcReader reader) throws SQLException;

    String accessStamp(JdbcReader reader) throws SQLException;

    boolean hasRule(AccessRules rules, Table table);

    boolean isProtected(AccessRules rules, Table table);

    boolean protectsAnyTable(AccessRules rules);

    boolean filters(AccessRules rules, String role, Table table);

    long digest(AccessRules rules, @Nullable String role, Collection<Table> tables);

    List<Table> tablesReadByPolicies(AccessRules rules, Table table);

    /** Those of its tables that the query itself reads, and not only its caller's policies. */
    List<Table> ownTables(QueryDescription query);

    /**
     * Sums up what the application's read rules have given its caller, values included, and the rules of the views, partitions and
     * functions that it reads through. It stays the same across restarts, and is 0 if there are none.
     */
    long ruleDigest(QueryDescription query);

    /**
     * Says how it may reach {@linkplain #isProtected protected} rows through a view, a partition or a function; null if it cannot.
     * Its tables need not show that.
     */
    @Nullable
    String indirectProtection(QueryDescription query, AccessRules rules);

    /** Equal for two inspections if the views that they found are defined alike. Empty if there were none. */
    String views(Inspection inspection);

    boolean isDefinedAs(Table table, Table other);

    Query unbound(String sql);

    /** By name, since only a class of the engine's package can make the calls, and a public one would be API. */
    private static Bridge load() {
        try {
            Constructor<?> hosting = Class.forName("io.rowcast.engine.Hosting").getDeclaredConstructor();
            hosting.setAccessible(true);
            return (Bridge) hosting.newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("rowcast-core is incomplete", e);
        }
    }
}
