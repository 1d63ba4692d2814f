/**
 * Captures MySQL and MariaDB from the binary log.
 *
 * <p>A position is a file's number and an offset in it. A transaction's is one past the offset at which it starts, since Debezium
 * does not tell where it ends. That orders it rightly against any position between two transactions, such as a read's.
 */
@NullMarked
package io.rowcast.spring.internal.source.binlog;

import org.jspecify.annotations.NullMarked;
