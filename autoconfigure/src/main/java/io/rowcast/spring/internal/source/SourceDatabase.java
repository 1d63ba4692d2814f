package io.rowcast.spring.internal.source;

import io.rowcast.engine.Catalog;
import io.rowcast.spring.internal.setup.DirectConnections;

/**
 * The database that changes come from.
 *
 * @param name of the slot, the publication and the stored state
 * @param keySecret the secret for opaque row keys, which is the same on every start
 * @param generatedColumns whether changes carry the values of generated columns
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record SourceDatabase(
        String name, Catalog catalog, DirectConnections connections, byte[] keySecret, boolean generatedColumns) {}
