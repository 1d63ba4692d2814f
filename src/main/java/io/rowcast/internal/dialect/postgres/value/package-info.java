/** How PostgreSQL reads, prints, limits and orders the values of each type. */
@NullMarked
package io.rowcast.internal.dialect.postgres.value;

import org.jspecify.annotations.NullMarked;
