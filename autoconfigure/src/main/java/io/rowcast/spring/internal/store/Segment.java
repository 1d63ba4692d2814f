package io.rowcast.spring.internal.store;

/**
 * Consecutive batches of one subscription.
 *
 * @param subscription its number, which a new name does not change and no other subscription ever has
 * @param payload as {@link io.rowcast.engine.BatchWriter} makes it
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Segment(long subscription, long firstSequence, long lastSequence, byte[] payload) {}
