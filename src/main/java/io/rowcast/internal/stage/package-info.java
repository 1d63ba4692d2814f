/**
 * Prepare, then publish. A transaction's output waits here, on disk when it is large, until its commit arrives; then it
 * is netted, so that each key appears once, in the order first touched.
 */
@NullMarked
package io.rowcast.internal.stage;

import org.jspecify.annotations.NullMarked;
