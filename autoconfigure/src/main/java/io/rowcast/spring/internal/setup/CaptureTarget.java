package io.rowcast.spring.internal.setup;

import io.rowcast.engine.Table;
import java.util.Map;

/**
 * A database that is ready to stream.
 *
 * @param slot whose name is also the publication's
 * @param tables the watched tables, each with its state at the start
 */
public record CaptureTarget(
        DirectConnections connections, String database, ReplicationSlot slot, Map<Table, TableState> tables) {}
