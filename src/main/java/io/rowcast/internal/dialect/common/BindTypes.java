package io.rowcast.internal.dialect.common;

import io.rowcast.Interval;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.SqlType;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The SQL type of each Java class that can be bound. */
public final class BindTypes {

    public static final int MAX_DIMENSIONS = 6;

    private static final Map<Class<?>, SqlType> BY_CLASS = new HashMap<>();

    /** Each holds the values of those before it, so a list may mix them. */
    private static final List<List<SqlType>> WIDENINGS = List.of(
            List.of(SqlType.SMALLINT, SqlType.INTEGER, SqlType.BIGINT, SqlType.NUMERIC),
            List.of(SqlType.SMALLINT, SqlType.INTEGER, SqlType.REAL, SqlType.DOUBLE));

    static {
        list(SqlType.BOOLEAN, Boolean.class, boolean.class);
        list(SqlType.SMALLINT, Short.class, short.class, Byte.class);
        list(SqlType.INTEGER, Integer.class, int.class);
        list(SqlType.BIGINT, Long.class, long.class);
        list(SqlType.REAL, Float.class, float.class);
        list(SqlType.DOUBLE, Double.class, double.class);
        list(SqlType.NUMERIC, BigDecimal.class, BigInteger.class);
        list(SqlType.UNKNOWN, String.class, Character.class, char[].class);
        list(SqlType.UUID, UUID.class);
        list(SqlType.DATE, LocalDate.class, Date.class);
        list(SqlType.TIME, LocalTime.class, Time.class);
        list(SqlType.TIMESTAMP, LocalDateTime.class, Timestamp.class);
        list(SqlType.TIMESTAMPTZ, Instant.class, OffsetDateTime.class, ZonedDateTime.class, java.util.Date.class);
        list(SqlType.INTERVAL, Interval.class, Duration.class, Period.class);
        list(SqlType.BYTEA, byte[].class);
    }

    private BindTypes() {}

    private static void list(SqlType type, Class<?>... classes) {
        for (Class<?> javaClass : classes) {
            BY_CLASS.put(javaClass, type);
        }
    }

    public static SqlType of(@Nullable Object value) {
        SqlType scalar = scalarType(value, 0);
        return value != null && isContainer(value) ? SqlType.arrayOf(scalar) : scalar;
    }

    /** Whether the value is a collection or array that stands for a SQL array. */
    public static boolean isContainer(Object value) {
        return value instanceof Collection<?>
                || (value.getClass().isArray() && !BY_CLASS.containsKey(value.getClass()));
    }

    /** A copy of a container's elements. */
    public static List<@Nullable Object> elements(Object container, int depth) {
        if (depth >= MAX_DIMENSIONS) {
            throw new EvaluationException("an array has at most " + MAX_DIMENSIONS + " dimensions");
        }
        if (container instanceof Collection<?> collection) {
            return new ArrayList<>(collection);
        }
        List<@Nullable Object> elements = new ArrayList<>();
        for (int i = 0; i < Array.getLength(container); i++) {
            elements.add(Array.get(container, i));
        }
        return elements;
    }

    /** A copy of the bytes of an array or a buffer; null for any other value. */
    public static byte @Nullable [] bytes(Object value) {
        if (value instanceof ByteBuffer buffer) {
            byte[] copy = new byte[buffer.remaining()];
            buffer.duplicate().get(copy);
            return copy;
        }
        return value instanceof byte[] bytes ? bytes.clone() : null;
    }

    /** The text that a Java enum or some characters stand for. Any other value does not fit the type. */
    public static String text(Object value, SqlType type) {
        if (value instanceof Enum<?> constant) {
            return constant.name();
        }
        if (value instanceof CharSequence || value instanceof Character) {
            return value.toString();
        }
        if (value instanceof char[] units) {
            return new String(units);
        }
        throw new EvaluationException("this " + value.getClass().getTypeName() + " does not fit type " + type);
    }

    private static SqlType scalarType(@Nullable Object value, int depth) {
        if (value instanceof CharSequence text) {
            requireStorable(text);
            return SqlType.UNKNOWN;
        }
        if (value == null || value instanceof Enum<?>) {
            return SqlType.UNKNOWN;
        }
        SqlType listed = value instanceof ByteBuffer ? SqlType.BYTEA : BY_CLASS.get(value.getClass());
        if (listed != null) {
            return listed;
        }
        if (!isContainer(value)) {
            throw new EvaluationException(value.getClass().getName() + " has no SQL type; bind its text instead");
        }
        SqlType common = BY_CLASS.getOrDefault(value.getClass().getComponentType(), SqlType.UNKNOWN);
        for (Object element : elements(value, depth)) {
            common = common(common, scalarType(element, depth + 1));
        }
        return common;
    }

    /** The driver would send half a pair as a question mark, so a snapshot would not agree with the engine. */
    private static void requireStorable(CharSequence text) {
        for (int i = 0; i < text.length(); ) {
            int point = Character.codePointAt(text, i);
            if (point == 0 || (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE)) {
                throw new EvaluationException("text cannot hold a NUL character or half of a surrogate pair");
            }
            i += Character.charCount(point);
        }
    }

    private static SqlType common(SqlType a, SqlType b) {
        if (a.equals(b) || b.equals(SqlType.UNKNOWN)) {
            return a;
        }
        if (a.equals(SqlType.UNKNOWN)) {
            return b;
        }
        for (List<SqlType> widening : WIDENINGS) {
            if (widening.contains(a) && widening.contains(b)) {
                return widening.indexOf(a) > widening.indexOf(b) ? a : b;
            }
        }
        throw new EvaluationException("a list cannot mix " + a + " and " + b);
    }
}
