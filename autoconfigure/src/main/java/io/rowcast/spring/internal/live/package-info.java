/** Subscriptions that are made while the application runs. */
@NullMarked
package io.rowcast.spring.internal.live;

import org.jspecify.annotations.NullMarked;
