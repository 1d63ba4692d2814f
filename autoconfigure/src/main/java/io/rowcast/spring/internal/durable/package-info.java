/** Keeps the durable subscriptions of an engine, and commits their state and batches to the store. */
@NullMarked
package io.rowcast.spring.internal.durable;

import org.jspecify.annotations.NullMarked;
