package io.rowcast.spring.internal.definition;

import org.jspecify.annotations.Nullable;

/**
 * Which of a Criteria query's rows are the result.
 *
 * @param offset how many are skipped
 * @param limit the most that follow; null for all
 */
public record Page(int offset, @Nullable Integer limit) {

    public static final Page ALL = new Page(0, null);

    public Page {
        if (offset < 0) {
            throw new IllegalArgumentException("An offset must not be negative, but is " + offset);
        }
        if (limit != null && limit <= 0) {
            throw new IllegalArgumentException("A limit must be positive, but is " + limit);
        }
    }
}
