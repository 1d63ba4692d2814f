package io.rowcast.spring.internal.source.triggers;

import io.rowcast.engine.Table;

/**
 * A table that has its triggers.
 *
 * @param id random, and new each time that they are created. It is the table's identity, and marks its changes
 * @param shape {@linkplain TriggerDatabase#shape as it was} then
 */
record Watched(Table table, int id, String shape, RowImages images) {}
