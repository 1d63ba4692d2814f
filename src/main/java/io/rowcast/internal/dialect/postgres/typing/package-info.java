/** How PostgreSQL reads an expression: its tokens and precedence, and the types, casts and overloads that it picks. */
@NullMarked
package io.rowcast.internal.dialect.postgres.typing;

import org.jspecify.annotations.NullMarked;
