/** Asks H2 for rows. */
@NullMarked
package io.rowcast.internal.dialect.h2.read;

import org.jspecify.annotations.NullMarked;
