/**
 * Checks the promise through the public API: a snapshot plus its changes equals what the database returns.
 *
 * <p>An {@code OracleRun} subscribes to queries from some {@code QueryFamily}s while {@code Writers} play a {@code
 * Workload} on {@code schema.sql}. Each {@code Follower} keeps a {@code StrictFold}, which it compares with the database
 * whenever the writers rest. A new kind of query is a new family; a new kind of write is a statement in a workload; a
 * disturbance is the action that {@code OracleRun.round} takes.
 *
 * <p>The database has no TUMBLE or HOP, so {@code Framing} spells each window in plain SQL. Retention and closeAfter
 * depart from the database's answer, and an {@code EvictionRun} compares them with a model. Tests of single cases write
 * out what a {@code Transcript} must show.
 */
@NullMarked
package io.rowcast.spring.oracle;

import org.jspecify.annotations.NullMarked;
