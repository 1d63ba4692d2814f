/**
 * Runs the engine and takes its results to consumers. Capture, reads and subscribers use the engine in short turns. Each
 * subscription has a lane, whose backlog a shared pool pushes to a listener, or from which a stream pulls. A transaction is
 * released to the source once every declared subscription is past it.
 */
@NullMarked
package io.rowcast.spring.internal.delivery;

import org.jspecify.annotations.NullMarked;
