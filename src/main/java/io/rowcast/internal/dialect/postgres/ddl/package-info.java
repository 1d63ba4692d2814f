/** Follows a script of PostgreSQL's DDL, statement by statement, to the tables that it makes. */
@NullMarked
package io.rowcast.internal.dialect.postgres.ddl;

import org.jspecify.annotations.NullMarked;
