package io.rowcast.internal.read;

import io.rowcast.internal.sql.RuleShape;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of a table one caller may read, by a rule that the database does not know. Equal if it admits the same rows.
 *
 * @param values as the program gave them, one for each bind of the shape
 * @param query the rule as a query with those binds
 * @param condition the shape's, ready for JDBC
 */
public record QueryRule(RuleShape shape, List<@Nullable Object> values, String query, ReadStatement condition) {

    /** All that it is, as text that stays the same across restarts. */
    public String describe() {
        StringBuilder text = new StringBuilder(shape.table() + " " + shape.alias() + " " + condition.sql());
        condition.binds().forEach(bind -> text.append(bind == null ? " null" : " " + bind.length() + ":" + bind));
        return text.toString();
    }

    /** A value may be an array, so their texts are compared. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof QueryRule that && shape.equals(that.shape) && condition.equals(that.condition);
    }

    @Override
    public int hashCode() {
        return Objects.hash(shape, condition);
    }

    /** Without the values. */
    @Override
    public String toString() {
        return "the read rule of " + shape.table();
    }
}
