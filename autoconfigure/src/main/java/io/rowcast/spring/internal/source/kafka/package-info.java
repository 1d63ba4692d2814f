/**
 * Follows topics that Debezium or Maxwell already write. They order changes only per key and may repeat them, so a message
 * only says that a query is to be read again. Positions count commits to the sink, and no offset is stored: each start reads
 * every query again, and follows the topics from their ends.
 */
@NullMarked
package io.rowcast.spring.internal.source.kafka;

import org.jspecify.annotations.NullMarked;
