package io.rowcast.internal.vm;

/** Why an expression has no answer for a row. */
public sealed interface Doubt {

    /** The source did not send the table's column at this position. */
    record Missing(int column) implements Doubt {}

    /** The database would raise. The message holds no value. */
    record Failure(String message) implements Doubt {}
}
