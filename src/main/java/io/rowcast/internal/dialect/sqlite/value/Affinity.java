package io.rowcast.internal.dialect.sqlite.value;

import io.rowcast.internal.dialect.common.Ascii;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The storage class that a column or a cast prefers. It is all that SQLite makes of a declared type. */
public enum Affinity {
    INTEGER,
    REAL,
    NUMERIC,
    TEXT,
    /** That of a column without a type. Unlike {@link #ANY}, it keeps a comparison from making a text of its value. */
    BLOB,
    /** None, as of an expression. */
    ANY;

    private static final Map<String, Affinity> BY_NAME = Stream.of(values())
            .collect(Collectors.toMap(affinity -> Ascii.lower(affinity.name()), affinity -> affinity));

    public static Affinity of(SqlType type) {
        return BY_NAME.getOrDefault(type.name(), ANY);
    }

    /** The first rule that fits counts, so {@code floating point} is an integer. */
    public static Affinity declared(String type) {
        String name = Ascii.lower(type);
        if (name.contains("int")) {
            return INTEGER;
        }
        if (name.contains("char") || name.contains("clob") || name.contains("text")) {
            return TEXT;
        }
        if (name.isEmpty() || name.contains("blob")) {
            return BLOB;
        }
        return name.contains("real") || name.contains("floa") || name.contains("doub") ? REAL : NUMERIC;
    }

    public SqlType type() {
        return SqlType.of(TypeKind.ANY, Ascii.lower(name()));
    }

    public boolean isNumeric() {
        return this == INTEGER || this == REAL || this == NUMERIC;
    }

    /** A value as a column of this affinity holds it. */
    public Object stored(Object value, Texts texts) {
        if (this == TEXT) {
            return value instanceof Number ? texts.of(value) : value;
        }
        Object number = isNumeric() ? Numbers.ifWellFormed(value) : value;
        if (!isNumeric() || !(number instanceof Number given)) {
            return number;
        }
        if (given instanceof Double real && Numbers.isInteger(real)) {
            // A REAL column too holds these as integers, so it has no negative zero.
            return this == REAL ? (Object) (real + 0.0) : (Object) real.longValue();
        }
        return this == REAL && given instanceof Long ? (Object) given.doubleValue() : given;
    }

    /** What {@code CAST} makes of a value. */
    public Object cast(Object value, Texts texts) {
        return switch (this) {
            case INTEGER -> Long.valueOf(Numbers.integer(value));
            case REAL -> Double.valueOf(Numbers.real(value));
            case NUMERIC -> Numbers.narrowest(value);
            case TEXT -> texts.of(value);
            case BLOB -> texts.bytes(value);
            case ANY -> value;
        };
    }
}
