/** SQL types and how their values are held and compared, whatever the database. */
@NullMarked
package io.rowcast.internal.type;

import org.jspecify.annotations.NullMarked;
