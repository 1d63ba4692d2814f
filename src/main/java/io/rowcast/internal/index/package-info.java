/**
 * Finds the filters that a row satisfies, at a cost that follows the matches and not the number of filters.
 *
 * <p>For each row, {@link io.rowcast.internal.index.Probes} reduces every indexed column or expression to one {@code
 * long} in a register. A simple condition is then an <em>atom</em>: a register lies in a range. A filter becomes one
 * <em>posting</em>, or one for each branch of the OR or IN that anchors it. A posting is hashed on all its equalities
 * together, in the table for that set of registers, and holds the constants of its other atoms inline. A bucket is
 * scanned while it is small, and is sorted by its postings' leading range once it is large. Filters without any equality
 * share one bucket, where those without a range either are the fallback set.
 *
 * <p>The VM runs only for what atoms cannot say, when a lossy register ties with a bound, and when a register is in
 * doubt. One thread uses an index. {@code benchmarks/run match} justifies the layout.
 */
@NullMarked
package io.rowcast.internal.index;

import org.jspecify.annotations.NullMarked;
