/** H2 2.x, in its regular mode. */
@NullMarked
package io.rowcast.internal.dialect.h2;

import org.jspecify.annotations.NullMarked;
