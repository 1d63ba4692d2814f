/** The kinds of error that the core raises. */
@NullMarked
package io.rowcast.internal.error;

import org.jspecify.annotations.NullMarked;
