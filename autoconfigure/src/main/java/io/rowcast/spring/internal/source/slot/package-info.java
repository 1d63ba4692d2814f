/** What all readers of a PostgreSQL replication slot share: reconnecting, resuming, confirming and waiting for visibility. */
@NullMarked
package io.rowcast.spring.internal.source.slot;

import org.jspecify.annotations.NullMarked;
