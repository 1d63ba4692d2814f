package io.rowcast.internal.catalog;

/** What the database logs of the old row of an update or a delete. */
public enum ReplicaIdentity {
    PRIMARY_KEY,
    FULL,
    /** The columns of some index, or nothing. */
    OTHER
}
