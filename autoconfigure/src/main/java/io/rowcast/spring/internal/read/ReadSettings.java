package io.rowcast.spring.internal.read;

import java.time.Duration;

/**
 * The limits of reading.
 *
 * @param connections how many snapshots and re-reads may run at once
 * @param timeout of one statement
 * @param startTimeout how long a new subscription may wait for the database
 * @param minInterval between the end of a read and the next of the same result
 * @param rulesInterval between two reads of roles, grants and policies
 * @param rulesMaxAge for how long the last of those holds
 */
public record ReadSettings(
        int connections,
        Duration timeout,
        Duration startTimeout,
        Duration idleTimeout,
        Duration minInterval,
        Duration refreshInterval,
        Duration rulesInterval,
        Duration rulesMaxAge) {}
