/** Finds the application's {@code @Subscribe} declarations, checks them, and connects them to the engine and delivery. */
@NullMarked
package io.rowcast.spring.internal.listener;

import org.jspecify.annotations.NullMarked;
