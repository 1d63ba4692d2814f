/** Reads PostgreSQL's roles, grants and policies, from DDL text or from a live database, and says what a role may read. */
@NullMarked
package io.rowcast.internal.dialect.postgres.access;

import org.jspecify.annotations.NullMarked;
