package io.rowcast.internal.stage;

import io.rowcast.Change;

/**
 * What sets the changes that come from a read apart from a transaction's.
 *
 * @param stamp ends their ids, because two reads, or a read and a transaction, can have one position
 */
public record ReadOrigin(String stamp, Change.Cause ofReset, Change.Cause ofRows) {}
