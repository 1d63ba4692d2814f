/** SQLite's tables, from DDL or from a live database. */
@NullMarked
package io.rowcast.internal.dialect.sqlite.catalog;

import org.jspecify.annotations.NullMarked;
