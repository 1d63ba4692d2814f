/** Checks and prepares a PostgreSQL database for capture: replica identity, publication and replication slot. */
@NullMarked
package io.rowcast.spring.internal.setup.postgres;

import org.jspecify.annotations.NullMarked;
