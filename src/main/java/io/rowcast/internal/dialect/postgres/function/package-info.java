/** PostgreSQL's built-in functions, operators and casts. */
@NullMarked
package io.rowcast.internal.dialect.postgres.function;

import org.jspecify.annotations.NullMarked;
