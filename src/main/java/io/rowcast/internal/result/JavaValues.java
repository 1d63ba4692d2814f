package io.rowcast.internal.result;

import io.rowcast.Interval;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Converts a cell to the Java type that a subscriber asks for. Only a conversion to floating point may round. */
final class JavaValues {

    private static final Map<Class<?>, Function<BigDecimal, Object>> EXACT_NUMBERS = Map.of(
            Byte.class, BigDecimal::byteValueExact,
            Short.class, BigDecimal::shortValueExact,
            Integer.class, BigDecimal::intValueExact,
            Long.class, BigDecimal::longValueExact,
            BigInteger.class, BigDecimal::toBigIntegerExact,
            BigDecimal.class, number -> number);

    private JavaValues() {}

    /** Empty if the value does not fit. */
    static <T> Optional<T> convert(Object value, Class<T> type, Supplier<String> text) {
        @SuppressWarnings("unchecked") // int.class is a Class<Integer>.
        Class<T> boxed = (Class<T>) MethodType.methodType(type).wrap().returnType();
        if (boxed.isInstance(value)) {
            return Optional.of(boxed.cast(value));
        }
        try {
            return Optional.ofNullable(boxed == String.class ? text.get() : other(value, boxed, text))
                    .map(boxed::cast);
        } catch (ArithmeticException | NumberFormatException | DateTimeException doesNotFit) {
            return Optional.empty();
        }
    }

    private static @Nullable Object other(Object value, Class<?> type, Supplier<String> text) {
        if (value instanceof Number number) {
            return number(number, type, text);
        }
        if (value instanceof String label && type.isEnum()) {
            return Arrays.stream(type.getEnumConstants())
                    .filter(constant -> ((Enum<?>) constant).name().equals(label))
                    .findFirst()
                    .orElse(null);
        }
        if (value instanceof Instant instant) {
            return type == OffsetDateTime.class
                    ? withOffset(instant)
                    : type == ZonedDateTime.class ? withOffset(instant).toZonedDateTime() : null;
        }
        if (value instanceof Interval interval) {
            if (type == Duration.class && interval.months() == 0) {
                return Duration.ofDays(interval.days()).plus(interval.microseconds(), ChronoUnit.MICROS);
            }
            return type == Period.class && interval.microseconds() == 0
                    ? Period.of(0, interval.months(), interval.days()).normalized()
                    : null;
        }
        return null;
    }

    /** The infinities are those of the JDBC driver. */
    private static OffsetDateTime withOffset(Instant instant) {
        if (instant.equals(Instant.MAX)) {
            return OffsetDateTime.MAX;
        }
        return instant.equals(Instant.MIN) ? OffsetDateTime.MIN : instant.atOffset(ZoneOffset.UTC);
    }

    private static @Nullable Object number(Number number, Class<?> type, Supplier<String> text) {
        boolean floating = number instanceof Double || number instanceof Float;
        if (type == Double.class || type == Float.class) {
            double nearest = type == Float.class ? number.floatValue() : number.doubleValue();
            if (Double.isInfinite(nearest) && !(floating && Double.isInfinite(number.doubleValue()))) {
                return null;
            }
            return type == Float.class ? (Object) (float) nearest : (Object) nearest;
        }
        Function<BigDecimal, Object> exact = EXACT_NUMBERS.get(type);
        if (exact == null) {
            return null;
        }
        // The shortest text of a large float is not the whole number that it holds.
        return exact.apply(
                floating && type != BigDecimal.class
                        ? new BigDecimal(number.doubleValue())
                        : new BigDecimal(text.get()));
    }
}
