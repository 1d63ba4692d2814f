package io.rowcast.internal.dialect;

import io.rowcast.internal.catalog.AccessModel;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.syntax.Token;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Everything that is particular to one kind of database. */
public interface Dialect {

    /** The name by which users choose it, such as {@code postgresql}. */
    String name();

    /** Whether it is the dialect for a JDBC driver's product name. */
    boolean serves(String productName);

    /** This dialect as a schema's settings make it, where those change how names or queries are written. */
    default Dialect of(DatabaseSchema schema) {
        return this;
    }

    /** Reads DDL text. Statements that define no table or type are passed over. */
    DatabaseSchema readDdl(String ddl);

    /** Reads a live database, and the connection's own session settings. */
    DatabaseSchema read(Connection connection) throws SQLException;

    /**
     * Reads a live database's roles, grants and policies as of one moment, and leaves the connection as it was. Names in
     * the policies are written for the schema's search path.
     */
    AccessModel readAccess(Connection connection, DatabaseSchema schema) throws SQLException;

    /** Reads roles, grants and policies from DDL text, which may take the schema's tables for granted. */
    AccessModel readAccessDdl(String ddl, DatabaseSchema schema);

    /** The stored form of a name as written in SQL, bare or quoted. */
    String storedName(String written);

    /** The name under which {@link ExpressionRules} knows a function that is written so. Built-in ones are in lower case. */
    default String functionName(String written) {
        return storedName(written);
    }

    /** A stored name as it can be written in SQL. */
    String quote(String stored);

    /**
     * The names that the database reports for a query's columns.
     *
     * @param statement the query's tokens, with the views that it uses
     * @param stored the names by which an enclosing query would know the columns
     */
    default List<String> resultNames(DatabaseSchema schema, String sql, List<Token> statement, List<String> stored) {
        return stored;
    }

    ReadRules reads();

    ValueRules values(DatabaseSchema schema);

    ExpressionRules expressions(DatabaseSchema schema);

    PolicyRules policies();
}
