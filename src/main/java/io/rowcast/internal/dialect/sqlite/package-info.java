/** SQLite. */
@NullMarked
package io.rowcast.internal.dialect.sqlite;

import org.jspecify.annotations.NullMarked;
