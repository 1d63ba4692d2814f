package io.rowcast.internal.stage;

import io.rowcast.Change;

/**
 * What sets the changes that come from a read apart from a transaction's.
 *
 * @param stamp ends their ids, because two reads, or a read and a transaction, can have one position
 */
public record ReadOrigin(String stamp, Change.Cause ofReset, Change.Cause ofRows) {

    Change.Cause causeOf(Change.Kind kind) {
        if (kind == Change.Kind.RESET) {
            return ofReset;
        }
        // A truncation brings no group in: the rows written after it do.
        return kind == Change.Kind.INSERTED && ofRows == Change.Cause.TRUNCATE ? Change.Cause.WRITE : ofRows;
    }
}
