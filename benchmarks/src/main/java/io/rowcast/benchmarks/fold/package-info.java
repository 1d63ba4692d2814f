/** Live aggregates: many filtered ones, and one that is grouped by windows. */
@NullMarked
package io.rowcast.benchmarks.fold;

import org.jspecify.annotations.NullMarked;
