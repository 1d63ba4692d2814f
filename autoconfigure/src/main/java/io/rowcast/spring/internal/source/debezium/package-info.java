/**
 * Captures PostgreSQL's changes with an embedded Debezium engine. Debezium's own value conversion loses and invents
 * data, so it is made to see every column as nullable text without a default or a key; the engine then parses what
 * PostgreSQL wrote. Its offsets are not used either: the replication slot is the position.
 */
@NullMarked
package io.rowcast.spring.internal.source.debezium;

import org.jspecify.annotations.NullMarked;
