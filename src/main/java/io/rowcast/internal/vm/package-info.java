/**
 * Evaluates typed expressions over a row, in three-valued logic and without boxing word types. A program is a tree of
 * nodes, compiled once and run against any row and binds. Programs keep scratch state, so one thread runs them.
 */
@NullMarked
package io.rowcast.internal.vm;

import org.jspecify.annotations.NullMarked;
