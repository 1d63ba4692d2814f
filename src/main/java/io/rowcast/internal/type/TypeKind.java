package io.rowcast.internal.type;

import io.rowcast.Interval;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;

/** The families of SQL type. Each fixes the one Java class in which rows, binds and results hold its values. */
public enum TypeKind {
    BOOLEAN(Boolean.class, true),
    SMALLINT(Short.class, true),
    INTEGER(Integer.class, true),
    BIGINT(Long.class, true),
    REAL(Float.class, true),
    DOUBLE(Double.class, true),
    /** A {@link BigDecimal} with a scale of 0 or more; a {@link Double} for NaN and the infinities. */
    NUMERIC(BigDecimal.class, false),
    TEXT(String.class, false),
    VARCHAR(String.class, false),
    /** Padded with spaces to its length. */
    CHAR(String.class, false),
    UUID(java.util.UUID.class, false),
    /** Held as its label. */
    ENUM(String.class, true),
    /** {@code MAX} and {@code MIN} are the infinities, as for both timestamps. */
    DATE(LocalDate.class, true),
    /** {@link LocalTime#MAX} is 24:00. */
    TIME(LocalTime.class, true),
    TIMESTAMP(LocalDateTime.class, true),
    TIMESTAMPTZ(Instant.class, true),
    INTERVAL(Interval.class, false),
    BYTEA(byte[].class, false),
    /** Its text, as written. */
    JSON(String.class, false),
    /** Its text, as the database prints it. */
    JSONB(String.class, false),
    /** A {@link SqlArray}. */
    ARRAY(List.class, false),
    /** A type that can only be selected or tested for NULL. Held as its text. */
    OTHER(String.class, false),
    /** A string literal, string bind or NULL that takes its type from where it stands. */
    UNKNOWN(String.class, false),
    /** A {@link TextPattern}: the compiled right side of a LIKE. */
    PATTERN(TextPattern.class, false),
    /** Each value has a class of its own: {@link Long}, {@link Double}, {@link String} or {@code byte[]}. */
    ANY(Object.class, false);

    private final Class<?> javaType;
    private final boolean word;

    TypeKind(Class<?> javaType, boolean word) {
        this.javaType = javaType;
        this.word = word;
    }

    public Class<?> javaType() {
        return javaType;
    }

    /** Whether values fit a {@code long}; see {@link Words}. */
    public boolean isWord() {
        return word;
    }

    public boolean isInteger() {
        return this == SMALLINT || this == INTEGER || this == BIGINT;
    }

    public boolean isFloat() {
        return this == REAL || this == DOUBLE;
    }

    public boolean isText() {
        return this == TEXT || this == VARCHAR || this == CHAR;
    }
}
