/** Turns SQL text into a typed plan. The parser's own types go no further than this package. */
@NullMarked
package io.rowcast.internal.sql;

import org.jspecify.annotations.NullMarked;
