package io.rowcast.internal.vm;

import org.jspecify.annotations.Nullable;

/**
 * Why an expression has no answer for a row. A value.
 *
 * <p>A class, because cells are tested for it and Java 17 takes tens of nanoseconds to rule out an interface.
 */
public abstract sealed class Doubt {

    private Doubt() {}

    /** The source did not send a cell. */
    public static final class Missing extends Doubt {
        private final int column;

        public Missing(int column) {
            this.column = column;
        }

        /** Its position in the table. */
        public int column() {
            return column;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Missing that && column == that.column;
        }

        @Override
        public int hashCode() {
            return column;
        }
    }

    /** The database would raise. */
    public static final class Failure extends Doubt {
        private final String message;

        public Failure(String message) {
            this.message = message;
        }

        /** The cause, without any value. */
        public String message() {
            return message;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Failure that && message.equals(that.message);
        }

        @Override
        public int hashCode() {
            return message.hashCode();
        }
    }
}
