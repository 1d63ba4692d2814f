/** Rowcast's own few connections for reading, which all subscriptions share. */
@NullMarked
package io.rowcast.spring.internal.read;

import org.jspecify.annotations.NullMarked;
