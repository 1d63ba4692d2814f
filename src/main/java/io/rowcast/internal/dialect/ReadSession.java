package io.rowcast.internal.dialect;

import io.rowcast.Caller;
import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.type.SqlType;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A connection that only reads. Each call is one transaction. What the database refuses is a {@link RowcastException}, and
 * a fault of the connection an {@link SQLException}.
 */
public interface ReadSession {

    /** Which transactions a read sees, and where the log ended just after, in the database's text. */
    record View(String snapshot, String position) {
        /** Of a database that cannot say. Whoever is told it starts the snapshot, on the session's connection. */
        public static final View NONE = new View("", "");

        /** Of a database that could not say this time. It has started no snapshot either. */
        public static final View UNPLACED = new View("unplaced", "");

        /** Of a read that sees all that is in the log up to a position, and nothing else. */
        public static View at(String position) {
            return new View("", position);
        }
    }

    /**
     * A table or view that a query reads.
     *
     * @param root the topmost table of which it is a partition; else itself
     * @param inherited whether it is here because the query reads a table that it inherits from
     * @param inheritedFrom whether other tables inherit from it, other than as partitions
     * @param definition a view's query, written as a user of Rowcast would; null for a table
     */
    record Relation(
            QualifiedName name,
            QualifiedName root,
            boolean inherited,
            boolean inheritedFrom,
            List<String> columns,
            @Nullable String definition) {}

    /** A query's columns, and what it reads at any depth of views. */
    record Description(List<String> names, List<SqlType> types, List<Relation> relations) {}

    /**
     * What some SQL may call.
     *
     * @param aggregates the names that are surely aggregate or window functions
     * @param setReturning the names of functions and operators that may return several rows
     * @param timed whether its result can change without a write
     * @param readsUnknownTables whether it may read tables that it does not name
     */
    record Calls(Set<String> aggregates, Set<String> setReturning, boolean timed, boolean readsUnknownTables) {}

    /**
     * Describes a query without running it. It is refused if it locks rows, or reads what no change stream covers.
     *
     * @throws ParameterRefusal if the fault may lie in how its parameters are written
     */
    Description describe(String sql, List<@Nullable String> binds) throws SQLException;

    Calls calls(List<List<Token>> texts, List<@Nullable String> binds) throws SQLException;

    View view() throws SQLException;

    /** Only for a {@link #read} that has been told {@link View#UNPLACED}, which then runs in this snapshot. */
    default Probe startSnapshot() throws SQLException {
        throw new UnsupportedOperationException("This database places every read");
    }

    /** Looks into a read's snapshot before the read runs. */
    interface Probe {

        /** Throws {@link java.sql.SQLTransientException} if it has only met a lock or a change of the schema. */
        void query(String sql, List<@Nullable String> binds, Consumer<@Nullable String[]> rows) throws SQLException;
    }

    /** The same connection, on which queries are described and read under the caller's role and settings. */
    ReadSession as(Caller caller);

    /** The same. Those of the custom settings that the caller lacks have no value that only this connection gives them. */
    default ReadSession as(Caller caller, Set<String> settings) {
        return as(caller);
    }

    /**
     * Runs a query through a cursor.
     *
     * @param timedAsWhole whether the timeout bounds all its fetches together, and not only each
     * @param begin is told what the query will see, and says whether to run it
     * @param rows takes each row, and says whether to go on
     * @return whether the rows given were all the rows of that view
     */
    boolean read(
            String sql,
            List<@Nullable String> binds,
            boolean timedAsWhole,
            Predicate<View> begin,
            Predicate<@Nullable String[]> rows)
            throws SQLException;

    /**
     * Refuses, without showing it to the database, a query that does more than read these tables.
     *
     * @return one that it reads and that has row security
     */
    Optional<QualifiedName> checkUntrusted(List<Token> query, Set<QualifiedName> readable, SyntaxRules syntax)
            throws SQLException;

    /** A text that differs once a role, a grant or a policy has changed. It may differ for other reasons too. */
    String accessStamp() throws SQLException;

    /** The connection's own role. */
    String role() throws SQLException;
}
