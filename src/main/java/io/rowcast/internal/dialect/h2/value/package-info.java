/** H2's settings, its types and their values. */
@NullMarked
package io.rowcast.internal.dialect.h2.value;

import org.jspecify.annotations.NullMarked;
