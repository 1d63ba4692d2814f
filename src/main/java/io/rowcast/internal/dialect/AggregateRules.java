package io.rowcast.internal.dialect;

import io.rowcast.RowcastException;
import io.rowcast.internal.plan.Aggregate;
import io.rowcast.internal.plan.Grouping;
import org.jspecify.annotations.Nullable;

/** How a database types its aggregates, and tells groups apart. Thread-safe. */
public interface AggregateRules {

    /** Whether a function of this name is an aggregate, whether or not the engine can fold it. */
    boolean isAggregate(String name);

    /** An aggregate's argument, converted to what the database adds up. */
    default Operand input(String name, Operand argument) {
        return argument;
    }

    /**
     * Types a call.
     *
     * @param argument null for {@code count(*)}
     * @param input where the argument is in an input row
     * @throws RowcastException with {@code NEEDS_REREAD} and the reason, if the engine cannot keep it
     */
    Aggregate aggregate(String name, @Nullable Operand argument, int input, boolean distinct);

    /**
     * How GROUP BY compares this value.
     *
     * @throws RowcastException if the database cannot group by it, or the engine cannot as the database does
     */
    Grouping.Key key(Operand value);
}
