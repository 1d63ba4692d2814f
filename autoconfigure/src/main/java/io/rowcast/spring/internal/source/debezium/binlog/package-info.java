/** Debezium's connectors for MySQL and MariaDB, with the parts that they load by name. */
@NullMarked
package io.rowcast.spring.internal.source.debezium.binlog;

import org.jspecify.annotations.NullMarked;
