package io.rowcast.internal.type;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A SQL type. A domain is its base type.
 *
 * @param name the database's name for it, without modifiers
 * @param precision the length, total digits or fractional-second digits; {@link #UNSET} when not declared
 * @param scale a numeric's digits after the point; meaningful only with a precision
 * @param element an array's element type
 * @param labels an enum's labels, in sort order
 * @param collation a text type's collation; null for the database's default
 */
public record SqlType(
        TypeKind kind,
        String name,
        int precision,
        int scale,
        @Nullable SqlType element,
        List<String> labels,
        @Nullable Collation collation) {

    public static final int UNSET = -1;

    public static final SqlType BOOLEAN = of(TypeKind.BOOLEAN, "boolean");
    public static final SqlType SMALLINT = of(TypeKind.SMALLINT, "smallint");
    public static final SqlType INTEGER = of(TypeKind.INTEGER, "integer");
    public static final SqlType BIGINT = of(TypeKind.BIGINT, "bigint");
    public static final SqlType REAL = of(TypeKind.REAL, "real");
    public static final SqlType DOUBLE = of(TypeKind.DOUBLE, "double precision");
    public static final SqlType NUMERIC = of(TypeKind.NUMERIC, "numeric");
    public static final SqlType TEXT = of(TypeKind.TEXT, "text");
    public static final SqlType VARCHAR = of(TypeKind.VARCHAR, "character varying");
    public static final SqlType CHAR = of(TypeKind.CHAR, "character");
    public static final SqlType UUID = of(TypeKind.UUID, "uuid");
    public static final SqlType DATE = of(TypeKind.DATE, "date");
    public static final SqlType TIME = of(TypeKind.TIME, "time without time zone");
    public static final SqlType TIMESTAMP = of(TypeKind.TIMESTAMP, "timestamp without time zone");
    public static final SqlType TIMESTAMPTZ = of(TypeKind.TIMESTAMPTZ, "timestamp with time zone");
    public static final SqlType INTERVAL = of(TypeKind.INTERVAL, "interval");
    public static final SqlType BYTEA = of(TypeKind.BYTEA, "bytea");
    public static final SqlType JSON = of(TypeKind.JSON, "json");
    public static final SqlType JSONB = of(TypeKind.JSONB, "jsonb");
    public static final SqlType UNKNOWN = of(TypeKind.UNKNOWN, "unknown");
    public static final SqlType PATTERN = of(TypeKind.PATTERN, "pattern");

    public SqlType {
        labels = List.copyOf(labels);
    }

    public static SqlType of(TypeKind kind, String name) {
        return new SqlType(kind, name, UNSET, 0, null, List.of(), null);
    }

    public static SqlType enumOf(String name, List<String> labels) {
        return new SqlType(TypeKind.ENUM, name, UNSET, 0, null, labels, null);
    }

    public static SqlType arrayOf(SqlType element) {
        return new SqlType(TypeKind.ARRAY, element.name + "[]", UNSET, 0, element, List.of(), null);
    }

    public SqlType withModifiers(int newPrecision, int newScale) {
        return new SqlType(kind, name, newPrecision, newScale, element, labels, collation);
    }

    public SqlType withCollation(@Nullable Collation newCollation) {
        return new SqlType(kind, name, precision, scale, element, labels, newCollation);
    }

    /** The element type of what must be an array. */
    public SqlType elementType() {
        return Objects.requireNonNull(element, name);
    }

    @Override
    public String toString() {
        return name;
    }
}
