/** Restores and starts subscriptions, and shares the durable ones with other instances. */
@NullMarked
package io.rowcast.spring.internal.live;

import org.jspecify.annotations.NullMarked;
