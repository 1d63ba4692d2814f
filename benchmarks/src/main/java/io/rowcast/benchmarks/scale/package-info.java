/** How instances share durable subscriptions through Kafka. */
@NullMarked
package io.rowcast.benchmarks.scale;

import org.jspecify.annotations.NullMarked;
