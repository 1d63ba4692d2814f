package io.rowcast.internal.error;

import io.rowcast.RowcastException;

/** The values of {@link RowcastException#code()}. Programs test them, so a name never changes. */
public enum ErrorCode {
    /** Not one well-formed SELECT. */
    INVALID_SQL,
    /** DDL that cannot be read. */
    INVALID_DDL,
    UNSUPPORTED_DATABASE,
    UNKNOWN_TABLE,
    UNKNOWN_COLUMN,
    /** The database would refuse the operand types. */
    TYPE_MISMATCH,
    /** A literal, bind or cell is not a value of its type. */
    INVALID_VALUE,
    /** A change stream's message is not of its format, or is out of place. */
    MALFORMED_MESSAGE,
    /** The binds do not correspond to the placeholders. */
    WRONG_BINDS,
    /** The database may run the query, but the engine cannot keep its result exact. The detail says why. */
    NEEDS_REREAD,
    LIMIT_EXCEEDED,
    /** The rows that tier RETAIN would have to hold take more room than they may. */
    QUOTA_EXCEEDED,
    /** The query raises an error for some row. */
    EVALUATION_FAILED,
    /** The database did not answer a read in time. */
    READ_TIMEOUT,
    /** The database refused a read for another reason, such as a missing privilege. */
    READ_FAILED,
    /** The query reads a relation whose changes no change stream carries. */
    UNSUPPORTED_TABLE,
    /** SQL from a client does something other than read the tables that it may read, or an authoriser says no. */
    NOT_ALLOWED,
    /** The caller's role may not read what the query reads. */
    ACCESS_DENIED,
    /** An option, such as a retention, does not suit the query. */
    INVALID_OPTION,
    /** A cell that an aggregate needs was not sent. */
    UNANSWERED,
    /** The changes contradict what was read. */
    OUT_OF_STEP,
    /** Stored bytes are not what was written, or are a later release's. */
    DAMAGED_STATE,
    /** A stored state belongs to another source, authority, plan or table definition. */
    STATE_MISMATCH,
    /** An authoriser could not answer. */
    AUTHORITY_UNAVAILABLE,
    /** Changes have been missed. */
    GAP,
    /** A transaction comes from another change stream. */
    WRONG_SOURCE,
    /** The parts of a transaction are of different commits. */
    MIXED_COMMITS,
    /** Rows are not as of the boundary, or an acknowledgement is past it. */
    WRONG_POSITION,
    UNKNOWN_SUBSCRIPTION,
    /** The id belongs to a different subscription. */
    DUPLICATE_ID;

    /** The same refusal, saying which of several things it concerns. */
    public static RowcastException about(String subject, RowcastException refusal) {
        return new RowcastException(refusal.code(), subject + ": " + refusal.detail(), refusal);
    }

    public RowcastException exception(String detail) {
        return new RowcastException(name(), detail, null);
    }

    public RowcastException exception(String detail, Throwable cause) {
        return new RowcastException(name(), detail, cause);
    }
}
