package io.rowcast.internal.dialect;

import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** How a database reads and prints values. Thread-safe. Values are in the Java class of their {@link TypeKind}. */
public interface ValueRules {

    /**
     * Reads the database's text for a value.
     *
     * @throws EvaluationException if it is not a value of the type
     */
    Object parse(SqlType type, String text);

    /** Prints a value as the database would. */
    String format(SqlType type, Object value);

    /** The text of a bind. It tells any two values of the type apart, which a printed one need not. */
    default String transmitted(SqlType type, Object value) {
        return format(type, value);
    }

    /**
     * Turns what a program supplies into a value of the type, without loss. A string is the database's text, and a Java
     * enum is its name. A value that is already right is returned as it is, and quickly: every cell passes here.
     *
     * @throws EvaluationException if it does not fit
     */
    Object convert(SqlType type, Object javaValue);

    /**
     * The type that a bind has. Strings, Java enums and null are {@link SqlType#UNKNOWN}; a collection or array of only
     * those is an array of it.
     *
     * @throws EvaluationException if its class has no SQL type
     */
    SqlType typeOf(@Nullable Object javaValue);

    /** A value as a class that the database has no type for, such as a time that it holds as a number; else null. */
    default @Nullable Object toJava(Object value, Class<?> type) {
        return null;
    }
}
