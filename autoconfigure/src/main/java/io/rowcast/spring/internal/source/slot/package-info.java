/** PostgreSQL as a kind of source, and what all readers of its slot share: reconnecting, resuming and confirming. */
@NullMarked
package io.rowcast.spring.internal.source.slot;

import org.jspecify.annotations.NullMarked;
