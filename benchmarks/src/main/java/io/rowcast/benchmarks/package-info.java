/** The command line of {@code benchmarks/run}. */
@NullMarked
package io.rowcast.benchmarks;

import org.jspecify.annotations.NullMarked;
