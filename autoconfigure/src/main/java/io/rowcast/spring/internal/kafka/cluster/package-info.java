/**
 * Spreads the shards over instances through Kafka. The lease holder's {@code Publisher} writes the database's transactions to one
 * topic, and keeps an {@code Edition} in the store. Every instance reads that topic twice: for its session-bound subscriptions,
 * and for the shards that a consumer group has given it, each of which has an engine and a position of its own.
 */
@NullMarked
package io.rowcast.spring.internal.kafka.cluster;

import org.jspecify.annotations.NullMarked;
