/** SQLite's storage classes, affinities and collations. A value is a Long, a Double, a String or a byte[]. */
@NullMarked
package io.rowcast.internal.dialect.sqlite.value;

import org.jspecify.annotations.NullMarked;
