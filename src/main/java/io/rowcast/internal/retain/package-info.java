/**
 * Tier RETAIN: rows that the engine holds, and operators that keep results from them.
 *
 * <p>A {@link io.rowcast.internal.retain.RowStore} holds a table's rows once, for all the scans that want them. Operators
 * form a graph on top of the scans, in which equal steps of different queries are one node. They point to the stores' rows,
 * and copy none.
 *
 * <p>Each change of a row is one round. Nodes take it in the order of their depth, so a node sees its inputs as they are
 * after the round, with the rows that the round removed from and added to each. What a node gives depends only on the rows
 * that the stores hold, never on the order in which they came. So only the stores need to be saved.
 */
@NullMarked
package io.rowcast.internal.retain;

import org.jspecify.annotations.NullMarked;
