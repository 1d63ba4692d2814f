/** Runs and describes queries on a live PostgreSQL server. */
@NullMarked
package io.rowcast.internal.dialect.postgres.read;

import org.jspecify.annotations.NullMarked;
