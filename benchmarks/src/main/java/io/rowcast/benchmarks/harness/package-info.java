/** What every benchmark shares: options, forking through JMH, the CPU clock and the format of a result. */
@NullMarked
package io.rowcast.benchmarks.harness;

import org.jspecify.annotations.NullMarked;
