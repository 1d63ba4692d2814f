/**
 * Makes a plan of typed steps. If they are one table with running totals at most, {@code SingleTable} does. Otherwise {@code
 * Pushdown} moves the conditions to their tables, and {@code RelationLayout} gives each cell its place in a row.
 */
@NullMarked
package io.rowcast.internal.sql.layout;

import org.jspecify.annotations.NullMarked;
