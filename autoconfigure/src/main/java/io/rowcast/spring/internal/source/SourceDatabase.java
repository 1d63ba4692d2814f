package io.rowcast.spring.internal.source;

import io.rowcast.engine.Catalog;
import io.rowcast.spring.internal.setup.DirectConnections;

/**
 * The database that changes come from.
 *
 * @param name of the slot, the publication and the stored state
 * @param generatedColumns whether changes carry the values of generated columns
 */
public record SourceDatabase(String name, Catalog catalog, DirectConnections connections, boolean generatedColumns) {}
