package io.rowcast.internal.retain;

import io.rowcast.internal.operator.Bound;
import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.type.Ordering;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One of the conditions whose AND is a scan's filter.
 *
 * @param limit null unless it compares a column with a value
 * @param alternatives a row that meets it meets one of these; null if none are known, or it is one comparison
 */
public record Condition(
        Bound whole, @Nullable Limit limit, @Nullable List<Among> alternatives) {

    /** Whether every row that meets it surely meets the other. */
    boolean implies(Condition other) {
        return whole.equals(other.whole) || (limit != null && other.limit != null && limit.implies(other.limit));
    }

    /** A column equals one of some values, of which none is NULL. */
    public record Among(int column, List<Object> values, Ordering ordering) {}

    /** A column, an operator and a value that is not NULL, in that order. */
    public record Limit(int column, ComparisonOperator operator, Object value, Ordering ordering) {

        private boolean implies(Limit other) {
            if (column != other.column || !ordering.equals(other.ordering)) {
                return false;
            }
            // Each value is below both, one of them, between them or above both. Those outside are all alike.
            int order = Integer.signum(ordering.compare(value, other.value));
            for (int place = -3; place <= 3; place++) {
                if (operator.holds(place - order) && !other.operator.holds(place + order)) {
                    return false;
                }
            }
            return true;
        }
    }
}
