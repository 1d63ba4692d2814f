package io.rowcast.engine;

import io.rowcast.Caller;
import io.rowcast.RowcastException;
import io.rowcast.internal.bridge.Nudge;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.dialect.ReadSession;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.read.Inspector;
import io.rowcast.internal.read.RereadPlan;
import io.rowcast.internal.read.RuleInspector;
import io.rowcast.internal.read.RuleWriter;
import io.rowcast.internal.read.WindowedQuery;
import io.rowcast.internal.sql.Analyzer;
import io.rowcast.internal.syntax.Token;
import java.sql.Connection;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Asks the database what an engine cannot know. It takes the connection over, and gives it the search path and the time
 * zone of the catalog. It never writes. One thread at a time, which need not be the engine's.
 */
public final class JdbcReader {
    private final Catalog catalog;
    private final Connection connection;
    private final ReadSession session;
    private final @Nullable Fencing fencing;
    /** Those that callers have had. The database reads one that has ever been set as '', and not as unset. */
    private final Set<String> knownSettings = new HashSet<>();

    /** No statement runs for longer than the timeout. The caller closes the connection. */
    public JdbcReader(Catalog catalog, Connection connection, Duration timeout) throws SQLException {
        this(catalog, connection, timeout, null);
    }

    /** The same, with a source that gives the fences. H2 and SQLite need one, since they have no log to point into. */
    public JdbcReader(Catalog catalog, Connection connection, Duration timeout, @Nullable Fencing fencing)
            throws SQLException {
        this.fencing = fencing;
        this.catalog = catalog;
        this.connection = connection;
        this.session = catalog.dialect().reads().open(catalog.schema(), connection, timeout);
    }

    /** What has been committed by now. */
    public Fence fence() throws SQLException {
        if (fencing == null) {
            return fence(session.view());
        }
        List<Fence> taken = new ArrayList<>();
        Predicate<Fence> keepAndStop = fence -> !taken.add(fence);
        read(session, "select 1", List.of(), false, () -> null, keepAndStop, row -> false);
        if (taken.isEmpty()) {
            throw new SQLTransientException("The database is locked");
        }
        return taken.get(0);
    }

    /**
     * Finds a query's columns, key and tables, without running it.
     *
     * @throws RowcastException if it is not one SELECT, or the database refuses it
     */
    public Inspection inspect(Query query) throws SQLException {
        return inspect(query, null);
    }

    /**
     * Whether it can read as this caller; null stands for the application. It cannot once it has read for another with a
     * setting that this one lacks. Use a new connection then.
     */
    public boolean suits(@Nullable Caller caller) {
        return caller == null || caller.settings().keySet().containsAll(knownSettings);
    }

    /** As {@link #inspect(Query)}, for a caller whom it {@link #suits}, under the database's rules alone. */
    public Inspection inspect(Query query, @Nullable Caller caller) throws SQLException {
        return new Inspection(inspectorOf(caller)
                .inspect(query.sql(), query.bindsFor(catalog.analyzer().scan(query.sql()))));
    }

    /**
     * As {@link #inspect(Query, Caller)}, for a request's query and caller, and also under the application's
     * {@linkplain AccessRules#withRule read rules}.
     *
     * @throws RowcastException with {@code ACCESS_DENIED} if the query reads a table where its rule cannot be applied
     */
    public Inspection inspect(Request request) throws SQLException {
        return inspectFor(request.query(), request.reads().viewer());
    }

    Inspection inspectFor(Query query, @Nullable Viewer viewer) throws SQLException {
        if (viewer == null) {
            return inspect(query);
        }
        RereadPlan plan = inspect(query, viewer.caller()).plan();
        RuleWriter writer = viewer.applied()
                .on(plan.triggers().stream()
                        .map(trigger -> catalog.table(trigger.table()))
                        .toList())
                .writer(viewer.role());
        return new Inspection(
                new RuleInspector(inspectorOf(viewer.caller()), sessionOf(viewer.caller()), writer).inspect(plan));
    }

    private Inspector inspectorOf(@Nullable Caller caller) {
        return new Inspector(
                catalog.dialect(), catalog.schema(), catalog.analyzer(), catalog.values(), sessionOf(caller));
    }

    /**
     * Makes sure, without running it, that SQL from a stranger only reads these tables, none of them under row security,
     * and calls only harmless functions.
     *
     * <p>Call it first: other refusals may name any table. Columns and types are checked when the query is registered or
     * inspected.
     *
     * @throws RowcastException with {@code NOT_ALLOWED} if it does anything else; with another code if its text is
     *     malformed or too large, or the binds do not correspond to it
     */
    public void checkUntrusted(Query query, Collection<Table> readable) throws SQLException {
        checkUntrusted(query, readable, null);
    }

    /**
     * As {@link #checkUntrusted(Query, Collection)}, for a query that is to be registered as this caller. One with a role may
     * read tables under row security; one without is refused them with {@code ACCESS_DENIED}.
     */
    public void checkUntrusted(Query query, Collection<Table> readable, @Nullable Caller caller) throws SQLException {
        Analyzer analyzer = catalog.analyzer();
        Optional<QualifiedName> secured = session.checkUntrusted(
                new WindowedQuery(untrustedStatement(query.sql()), catalog.dialect(), analyzer.syntax()).plainSql(),
                readable.stream().map(table -> table.definition().name()).collect(Collectors.toSet()),
                analyzer.syntax());
        if (secured.isPresent() && (caller == null || caller.role() == null)) {
            String cause = "the query reads " + secured.get() + ", which has row security";
            throw caller == null
                    ? ErrorCode.NOT_ALLOWED.exception(cause)
                    : ErrorCode.ACCESS_DENIED.exception(cause + ", and the caller has no database role");
        }
        query.bindsFor(analyzer.scan(query.sql()));
    }

    /** Whether {@code select *} still gives the catalog's columns of a table. It waits for a lock for a second at most. */
    boolean hasColumnsOf(Table table) throws SQLException {
        connection.setAutoCommit(true);
        try (Statement statement = connection.createStatement()) {
            // H2 keeps it for the whole connection.
            int timeout = statement.getQueryTimeout();
            statement.setQueryTimeout(1);
            ResultSetMetaData found = statement
                    .executeQuery("select * from " + table.sqlName() + " where 1 = 0")
                    .getMetaData();
            boolean same = found.getColumnCount() == table.columns().size();
            for (int i = 0; same && i < table.columns().size(); i++) {
                same = table.columns().get(i).name().equalsIgnoreCase(found.getColumnLabel(i + 1));
            }
            statement.setQueryTimeout(timeout);
            return same;
        }
    }

    /** The role under which it reads for the application. */
    String role() throws SQLException {
        return session.role();
    }

    /**
     * Makes sure that it can read as callers with this role.
     *
     * @throws RowcastException with {@code ACCESS_DENIED} if the connection may not take it
     */
    void checkRole(String role) throws SQLException {
        session.as(Caller.of(role)).describe("select 1", List.of());
    }

    /** The database's roles, grants and policies as they are now. It waits for locks on tables that have policies. */
    AccessRules accessRules() throws SQLException {
        connection.setAutoCommit(true);
        return AccessRules.read(catalog, connection);
    }

    /** While this stays the same, so do the {@link #accessRules}. It costs much less, and waits for no table's lock. */
    String accessStamp() throws SQLException {
        return session.accessStamp();
    }

    /**
     * Runs a read in one repeatable-read transaction, and gives it the rows through a cursor. It must {@link #suits suit} the read's
     * caller, whose role and settings end with that transaction.
     *
     * @param begin takes the fence to {@link Read#begin}, in the engine's turn, and returns its answer
     * @return false if the read must not be installed: the fence was refused, nobody wants it any more, or a table stayed
     *     locked for 100 ms, or was truncated or rewritten between the fence and the query
     * @throws RowcastException if the database refuses the query, raises an error for a row or takes too long, or the
     *     answer is too large. Its detail holds no row value
     * @throws SQLException if the connection fails
     */
    public boolean run(Read read, Predicate<Fence> begin) throws SQLException {
        return run(read, begin, null);
    }

    /**
     * The same. On MySQL, which places a read only in a pause between commits, a nudge does without the pause. The read then
     * waits for the engine to be given the transactions around its snapshot, so this thread must not be the one that does so.
     */
    boolean run(Read read, Predicate<Fence> begin, @Nullable Nudge nudge) throws SQLException {
        Placing amidCommits = () -> null;
        Set<String> settings = Set.of();
        if (read instanceof FencedRead own) {
            own.prepare(this);
            settings = own.settingsOfRules();
            amidCommits = () -> nudge == null ? null : Placement.find(own, session, nudge);
        }
        ReadSession on = sessionOf(read.caller(), settings);
        return read(on, read.sql(), read.binds(), read.isReread(), amidCommits, begin, row -> {
            read.add(row);
            return read.isWanted();
        });
    }

    private boolean read(
            ReadSession on,
            String sql,
            List<@Nullable String> binds,
            boolean timedAsWhole,
            Placing amidCommits,
            Predicate<Fence> begin,
            Predicate<@Nullable String[]> rows)
            throws SQLException {
        // Kept from the session, which would take it for the database's refusal of the query.
        List<SQLException> unfenced = new ArrayList<>();
        Predicate<ReadSession.View> fenced = view -> {
            try {
                Fence fence = place(view, amidCommits);
                return fence != null && begin.test(fence);
            } catch (SQLException e) {
                unfenced.add(e);
                return false;
            }
        };
        boolean complete = on.read(sql, binds, timedAsWhole, fenced, rows);
        if (!unfenced.isEmpty()) {
            throw unfenced.get(0);
        }
        return complete;
    }

    private @Nullable Fence place(ReadSession.View view, Placing amidCommits) throws SQLException {
        if (fencing != null) {
            return fencing.take(connection);
        }
        try {
            return view.equals(ReadSession.View.UNPLACED) ? amidCommits.fence() : fence(view);
        } catch (SQLTransientException notNow) {
            return null;
        }
    }

    private ReadSession sessionOf(@Nullable Caller caller) {
        return sessionOf(caller, Set.of());
    }

    private ReadSession sessionOf(@Nullable Caller caller, Set<String> settingsOfRules) {
        if (caller == null) {
            return session;
        }
        if (!suits(caller)) {
            throw new IllegalStateException("The connection has had settings that " + caller + " lacks. Use a new one");
        }
        knownSettings.addAll(caller.settings().keySet());
        return session.as(caller, settingsOfRules);
    }

    /** Statements that do not make up one query may write, or do anything else. */
    private List<Token> untrustedStatement(String sql) {
        try {
            return catalog.analyzer().statement(sql);
        } catch (RowcastException refusal) {
            // A text that cannot even be split into tokens keeps its own refusal.
            catalog.analyzer().tokens(sql);
            throw refusal.code().equals(ErrorCode.INVALID_SQL.name())
                    ? ErrorCode.NOT_ALLOWED.exception(refusal.detail(), refusal)
                    : refusal;
        }
    }

    private static Fence fence(ReadSession.View view) {
        if (view.equals(ReadSession.View.NONE)) {
            throw new IllegalStateException("This database cannot say what a read sees. Give the reader a Fencing");
        }
        return view.snapshot().isEmpty()
                ? Fence.exactlyAt(view.position())
                : Fence.postgres(view.snapshot(), view.position());
    }

    private interface Placing {

        /** Null if the read is to be asked for again. */
        @Nullable
        Fence fence() throws SQLException;
    }
}
