/**
 * Captures H2 and SQLite, which have no log to read, with triggers and a change table.
 *
 * <p>Triggers add each removed and each added row to the change table, in the writer's transaction. Their ids say nothing
 * about the order of commits. So a position is made afterwards: one snapshot at a time is <em>sealed</em>, which gives
 * the next batch number to all the unnumbered rows that it shows. A batch is therefore whole transactions, and is the same
 * after a crash. Each read has its own snapshot sealed before it runs, so it sees exactly the batches up to its fence.
 */
@NullMarked
package io.rowcast.spring.internal.source.triggers;

import org.jspecify.annotations.NullMarked;
