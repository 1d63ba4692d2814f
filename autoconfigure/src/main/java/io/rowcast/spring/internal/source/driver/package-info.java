/** Reads a slot through the PostgreSQL driver's replication API, and parses its messages with {@code io.rowcast.cdc}. */
@NullMarked
package io.rowcast.spring.internal.source.driver;

import org.jspecify.annotations.NullMarked;
