package io.rowcast.internal.dialect;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Grouping;
import io.rowcast.internal.plan.Windows;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import io.rowcast.internal.type.SqlType;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a database is asked to run a query. Thread-safe. */
public interface ReadRules {

    /**
     * Tokens as text for JDBC, in one spelling whatever their case and spacing. A placeholder's text is written as it is.
     */
    String write(List<Token> tokens);

    /** What stands for the same parameter as an earlier {@code ?}, counted from 1; null if nothing does. */
    @Nullable
    String sameParameter(int number);

    /** A parameter, whose value is sent as text, as a value of a type. */
    default String typed(String parameter, SqlType type) {
        return "cast(" + parameter + " as " + type.name() + ")";
    }

    /** A parameter that is compared with a column of this type. */
    default String keyParameter(SqlType type) {
        return "?";
    }

    /** One item of ORDER BY, or several. The value's tokens may be repeated. */
    default List<Token> sortKey(List<Token> value, boolean descending, boolean nullsFirst) {
        List<Token> key = new ArrayList<>(value);
        key.add(Tokens.verbatim((descending ? "desc" : "asc") + (nullsFirst ? " nulls first" : " nulls last")));
        return key;
    }

    /** What ends a subquery, so that the query around it evaluates nothing on the rows that it leaves out. */
    default String fenceOff() {
        return "offset 0";
    }

    /**
     * A subquery with a table's columns that does not read the table.
     *
     * @param name the table's, as written in SQL
     */
    default String nullRow(String name, TableDefinition table) {
        return "(select (cast(null as " + name + ")).*)";
    }

    /** Whether a FROM item can read those before it. If so {@link #windows} is used, and else {@link #inlineWindows}. */
    default boolean hasLateral() {
        return true;
    }

    /**
     * The windows that hold a time, as expressions.
     *
     * @param from what follows the time's FROM item, such as a cross join with numbers; may be empty
     * @param condition which of those rows are windows that hold the time
     */
    record InlineWindows(String from, String start, String end, String condition) {}

    /** As {@link #windows}, without a lateral join. */
    default InlineWindows inlineWindows(String time, @Nullable SqlType type, Windows windows) {
        throw ErrorCode.INVALID_SQL.exception("TUMBLE and HOP are not supported on this database");
    }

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

    /** How a value is selected, so that its text tells it from every other. */
    default List<Token> selected(List<Token> value, SqlType type) {
        return value;
    }

    /** Whether HAVING makes one group of all rows in a query without an aggregate. If not, it filters them. */
    default boolean groupsByHavingAlone() {
        return true;
    }
}
