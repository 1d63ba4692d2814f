package io.rowcast.internal.dialect.postgres.guard;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is known about the inside of one pair of parentheses or brackets, or about the statement outside them all. */
final class Level {

    enum Place {
        EXPRESSION,
        /** Among the definitions of a WITH clause. */
        WITH,
        /** In a FROM clause, where a table, a function or a parenthesis comes next. */
        BEFORE_ITEM,
        /** In a FROM clause, where an alias may come. */
        AFTER_ITEM,
        /** In a FROM clause, after ON or USING. */
        JOIN_CONDITION,
        /** In the list after an alias, which may give each column a type. */
        COLUMNS,
        /** In the list after ROWS FROM. */
        FUNCTIONS
    }

    /** The position of its first token. */
    final int start;

    /** The names of WITH queries that go out of scope at its end. */
    final List<String> defined = new ArrayList<>();

    Place place;

    /** Without a SELECT, a FROM belongs to a function such as EXTRACT. */
    boolean selects;

    boolean recursive;

    /** A WITH query that comes into scope only after its own body. */
    @Nullable
    String pending;

    Level(int start, Place place) {
        this.start = start;
        this.place = place;
    }

    boolean inFromClause() {
        return place == Place.BEFORE_ITEM || place == Place.AFTER_ITEM || place == Place.JOIN_CONDITION;
    }
}
