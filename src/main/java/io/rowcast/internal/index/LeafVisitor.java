package io.rowcast.internal.index;

import org.jspecify.annotations.Nullable;

/** Receives the leaves that a search reaches. See {@link Postings}. */
@FunctionalInterface
interface LeafVisitor {
    void visit(long[] leaf, @Nullable Object[] row, Hits hits);
}
