/** Reads PostgreSQL's tables, types and collations, from DDL text or from a live database. Both give the same answer. */
@NullMarked
package io.rowcast.internal.dialect.postgres.catalog;

import org.jspecify.annotations.NullMarked;
