/** Keeps durable subscriptions, their state and their outgoing batches, in a persistence unit of Rowcast's own. */
@NullMarked
package io.rowcast.spring.internal.store;

import org.jspecify.annotations.NullMarked;
