package io.rowcast.internal.type;

import java.util.Comparator;

/**
 * How the values of one type compare, under one collation. Implementations are stateless or values: two that compare
 * alike are equal, because they are part of a plan's identity.
 */
public interface Ordering extends Comparator<Object> {

    /** An object whose {@code equals} and {@code hashCode} agree with {@code compare(a, b) == 0}. */
    Object equalityKey(Object value);

    /** Whether {@link #rank} tells values apart, so that ranges of this type can be indexed. */
    default boolean hasRank() {
        return false;
    }

    /** A summary that never contradicts the order: {@code a <= b} implies {@code rank(a) <= rank(b)}. */
    default long rank(Object value) {
        return 0;
    }
}
