/** The benchmarks of matching events, and of adding and removing subscriptions. */
@NullMarked
package io.rowcast.benchmarks.match;

import org.jspecify.annotations.NullMarked;
