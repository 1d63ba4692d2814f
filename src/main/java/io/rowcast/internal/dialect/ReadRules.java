package io.rowcast.internal.dialect;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.syntax.Token;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** How a database is asked to run a query. Thread-safe. */
public interface ReadRules {

    /**
     * Tokens as text for JDBC, in one spelling whatever their case and spacing. A placeholder's text is written as it is.
     */
    String write(List<Token> tokens);

    /** What stands for the same parameter as an earlier {@code ?}, counted from 1. */
    String sameParameter(int number);

    /** Gives a connection the schema's settings, and keeps it. */
    ReadSession open(DatabaseSchema schema, Connection connection, Duration timeout) throws SQLException;
}
