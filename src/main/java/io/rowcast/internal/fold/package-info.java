/**
 * The operator that keeps state: it folds rows into groups, and closes and expires windows. A transaction is first added up
 * on its own, as {@link io.rowcast.internal.fold.Changes}, so that it applies whole or not at all and takes room for the
 * groups that it touches, not for its rows.
 */
@NullMarked
package io.rowcast.internal.fold;

import org.jspecify.annotations.NullMarked;
