/** Places in a database's log. */
@NullMarked
package io.rowcast.internal.position;

import org.jspecify.annotations.NullMarked;
