package io.rowcast.internal.dialect.sqlite.value;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.SqlArray;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Holds Java values as sqlite-jdbc stores them when Hibernate binds them. */
public final class SqliteValues implements ValueRules {

    public static final SqlType ANY = Affinity.ANY.type();
    public static final SqlType LIST = SqlType.arrayOf(ANY);

    private static final int MAX_DIGITS = 10_000;

    private final Texts texts;
    private final StoredTimes times;

    public SqliteValues(DatabaseSchema schema) {
        this.texts = Texts.in(schema);
        this.times = new StoredTimes(schema);
    }

    @Override
    public Object parse(SqlType type, String text) {
        return Literals.read(text);
    }

    @Override
    public String transmitted(SqlType type, Object value) {
        return Literals.write(value);
    }

    /** A real keeps all its digits, whatever the version. */
    @Override
    public String format(SqlType type, Object value) {
        if (value instanceof Double real) {
            String usual = Texts.FIFTEEN_DIGITS.of(real);
            return real.isInfinite() || Double.parseDouble(usual) == real ? usual : Texts.SEVENTEEN_DIGITS.of(real);
        }
        return value instanceof String text ? text : Literals.write(value);
    }

    @Override
    public Object convert(SqlType type, Object javaValue) {
        if (type.kind() != TypeKind.ARRAY) {
            return Affinity.of(type).stored(storable(javaValue), texts);
        }
        List<@Nullable Object> elements = new ArrayList<>();
        if (javaValue instanceof Collection<?> collection) {
            elements.addAll(collection);
        } else {
            for (int i = 0; i < Array.getLength(javaValue); i++) {
                elements.add(Array.get(javaValue, i));
            }
        }
        elements.replaceAll(element -> element == null ? null : storable(element));
        return SqlArray.of(elements);
    }

    /** A string does not take its type from where it stands: a comparison converts it, as it would any value. */
    @Override
    public SqlType typeOf(@Nullable Object javaValue) {
        if (javaValue instanceof Collection<?>
                || (javaValue != null && javaValue.getClass().isArray() && !(javaValue instanceof byte[]))) {
            return LIST;
        }
        if (javaValue == null) {
            return SqlType.UNKNOWN;
        }
        storable(javaValue);
        return ANY;
    }

    /** The reverse of {@link #convert}, and also from the texts that programs store in place of those values. */
    @Override
    public @Nullable Object toJava(Object value, Class<?> type) {
        try {
            if (type == Boolean.class || type == boolean.class) {
                return value instanceof Number number ? (Object) (number.doubleValue() != 0) : null;
            }
            if (type == UUID.class) {
                return value instanceof byte[] bytes && bytes.length == 2 * Long.BYTES
                        ? new UUID(
                                ByteBuffer.wrap(bytes).getLong(),
                                ByteBuffer.wrap(bytes).getLong(Long.BYTES))
                        : value instanceof String text ? UUID.fromString(text) : null;
            }
            if (type.isPrimitive() || Number.class.isAssignableFrom(type)) {
                return value instanceof String text ? boundedNumber(text) : null;
            }
            return times.read(value, type);
        } catch (IllegalArgumentException | DateTimeException doesNotFit) {
            return null;
        }
    }

    /** A short text such as {@code 1e999999999} would take long to make an integer of. */
    private static @Nullable BigDecimal boundedNumber(String text) {
        BigDecimal number = text.length() > MAX_DIGITS ? null : new BigDecimal(text.strip());
        return number == null || Math.abs((long) number.scale()) > MAX_DIGITS ? null : number;
    }

    private Object storable(Object value) {
        if (value instanceof Long || value instanceof String || value instanceof byte[]) {
            return value;
        }
        if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
            return ((Number) value).longValue();
        }
        if (value instanceof Double || value instanceof Float) {
            double real = ((Number) value).doubleValue();
            if (Double.isNaN(real)) {
                throw new EvaluationException("SQLite has no NaN. Give null, which it stores in its place");
            }
            return real;
        }
        if (value instanceof Boolean truth) {
            return truth ? 1L : 0L;
        }
        if (value instanceof BigDecimal || value instanceof BigInteger || value instanceof Character) {
            return value.toString();
        }
        if (value instanceof UUID id) {
            return ByteBuffer.allocate(2 * Long.BYTES)
                    .putLong(id.getMostSignificantBits())
                    .putLong(id.getLeastSignificantBits())
                    .array();
        }
        return value instanceof Enum<?> constant ? constant.name() : times.stored(value);
    }
}
