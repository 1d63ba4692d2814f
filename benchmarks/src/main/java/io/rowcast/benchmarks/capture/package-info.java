/** Throughput and delay from a real PostgreSQL to listeners, through the starter. */
@NullMarked
package io.rowcast.benchmarks.capture;

import org.jspecify.annotations.NullMarked;
