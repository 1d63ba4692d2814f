/** A Kafka broker for tests. */
@NullMarked
package io.rowcast.throwaway.kafka;

import org.jspecify.annotations.NullMarked;
