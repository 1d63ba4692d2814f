/** Reads H2's tables from DDL or from a database. */
@NullMarked
package io.rowcast.internal.dialect.h2.catalog;

import org.jspecify.annotations.NullMarked;
