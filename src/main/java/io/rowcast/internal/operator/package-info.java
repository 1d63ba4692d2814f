/**
 * Operators compose: each takes rows added and removed, and gives the same. The index is the first, the filter; what it
 * passes goes through a result's {@link io.rowcast.internal.operator.Operator}. Rows are never changed once passed on.
 */
@NullMarked
package io.rowcast.internal.operator;

import org.jspecify.annotations.NullMarked;
