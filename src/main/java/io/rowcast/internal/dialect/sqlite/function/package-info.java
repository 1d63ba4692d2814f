/** SQLite's operators and functions, on values of any storage class. */
@NullMarked
package io.rowcast.internal.dialect.sqlite.function;

import org.jspecify.annotations.NullMarked;
