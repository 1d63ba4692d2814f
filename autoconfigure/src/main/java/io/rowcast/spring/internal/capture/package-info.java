/** Starts and stops subscribers, set-up and source in their order, with the application context. */
@NullMarked
package io.rowcast.spring.internal.capture;

import org.jspecify.annotations.NullMarked;
