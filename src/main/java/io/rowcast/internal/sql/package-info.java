/**
 * Turns SQL text into a typed plan, by way of {@code parse}, {@code bind} and {@code layout}; and a table's policies into
 * one filter.
 */
@NullMarked
package io.rowcast.internal.sql;

import org.jspecify.annotations.NullMarked;
