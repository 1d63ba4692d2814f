/** Exact running counts and sums, from which rows can be taken again. */
@NullMarked
package io.rowcast.internal.totals;

import org.jspecify.annotations.NullMarked;
