/**
 * Turns SQL text into a typed plan. The parser's own types go no further than this package.
 *
 * <p>{@code Resolver} types each SELECT and gives a tree of {@code Step}s. If that is one table with running totals at most,
 * {@code SingleTable} makes the plan. Otherwise {@code Pushdown} moves the conditions to their tables, and {@code
 * RelationLayout} gives each cell its place in a row.
 */
@NullMarked
package io.rowcast.internal.sql;

import org.jspecify.annotations.NullMarked;
