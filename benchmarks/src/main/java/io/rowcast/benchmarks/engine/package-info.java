/** Rowcast and its peers behind one interface, each driven through its public API. */
@NullMarked
package io.rowcast.benchmarks.engine;

import org.jspecify.annotations.NullMarked;
