/** Turns a query's tokens into untyped syntax. The parser's own types go no further than this package. */
@NullMarked
package io.rowcast.internal.sql.parse;

import org.jspecify.annotations.NullMarked;
