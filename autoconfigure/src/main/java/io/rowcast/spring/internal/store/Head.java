package io.rowcast.spring.internal.store;

import org.jspecify.annotations.Nullable;

/**
 * How far a store has come.
 *
 * @param position where the last source transaction that it covers ends; null before the first commit
 * @param sourceIdentity of the database that the position belongs to; null before the first commit
 */
public record Head(
        long revision,
        long epoch,
        @Nullable String position,
        @Nullable String sourceIdentity) {}
