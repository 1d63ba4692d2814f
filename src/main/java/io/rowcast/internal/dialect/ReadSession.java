package io.rowcast.internal.dialect;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.syntax.Token;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A connection that only reads. Each call is one transaction. What the database refuses is a {@link RowcastException}, and
 * a fault of the connection an {@link SQLException}.
 */
public interface ReadSession {

    /** Which transactions a read sees, and where the log ended just after, in the database's text. */
    record View(String snapshot, String position) {}

    View view() throws SQLException;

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

    /** Refuses, without showing it to the database, a query that does more than read these tables. */
    void checkUntrusted(List<Token> query, Set<QualifiedName> readable, SyntaxRules syntax) throws SQLException;

    /** The tables that have row security, on themselves or on a partition. */
    Set<QualifiedName> tablesWithRowSecurity() throws SQLException;
}
