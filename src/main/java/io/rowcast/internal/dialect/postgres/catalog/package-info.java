/** PostgreSQL's names, types and collations, and the tables of a live database. DDL text must give the same answer. */
@NullMarked
package io.rowcast.internal.dialect.postgres.catalog;

import org.jspecify.annotations.NullMarked;
