/**
 * Takes the engine's results from the capture thread to listeners: one bounded queue for each subscription, served by a
 * shared pool, with retries. A transaction is released to the source once every listener is past it.
 */
@NullMarked
package io.rowcast.spring.internal.delivery;

import org.jspecify.annotations.NullMarked;
