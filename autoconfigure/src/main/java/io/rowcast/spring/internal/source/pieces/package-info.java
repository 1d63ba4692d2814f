/** Transactions as bounded pieces of bytes, on their way from the instance that captures them to the others. */
@NullMarked
package io.rowcast.spring.internal.source.pieces;

import org.jspecify.annotations.NullMarked;
