package io.rowcast.internal.dialect;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.plan.Grouping;
import io.rowcast.internal.plan.Windows;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.type.SqlType;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a database is asked to run a query. Thread-safe. */
public interface ReadRules {

    /**
     * Tokens as text for JDBC, in one spelling whatever their case and spacing. A placeholder's text is written as it is.
     */
    String write(List<Token> tokens);

    /** What stands for the same parameter as an earlier {@code ?}, counted from 1. */
    String sameParameter(int number);

    /**
     * A query for the components of a grouping's aggregates. Each row has the group's keys first. A group may have several
     * rows, which add up, and has one for each way in which its keys print.
     *
     * @param inputs a query for the grouping's input rows, whose columns are named {@code c0}, {@code c1} and so on
     */
    String totals(String inputs, Grouping grouping);

    /**
     * A FROM item, without an alias, that has a row for each window that holds a time: {@code window_start} and {@code
     * window_end}. It may follow {@code cross join}.
     *
     * @param time SQL over earlier FROM items, whose names are not {@code rowcast_} and something
     * @param type of the time; null if only the database knows which of date, timestamp and timestamptz it is
     */
    String windows(String time, @Nullable SqlType type, Windows windows);

    /** Gives a connection the schema's settings, and keeps it. */
    ReadSession open(DatabaseSchema schema, Connection connection, Duration timeout) throws SQLException;
}
