package io.rowcast.spring.internal.mapping;

import io.rowcast.Interval;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/** The conversions from a result's Java types to a listener's. One that would lose digits throws, unless to a float. */
final class Conversions {

    private static final Map<Class<?>, Function<Number, Object>> NUMBERS = Map.of(
            Byte.class, number -> exact(number).byteValueExact(),
            Short.class, number -> exact(number).shortValueExact(),
            Integer.class, number -> exact(number).intValueExact(),
            Long.class, number -> exact(number).longValueExact(),
            BigInteger.class, number -> exact(number).toBigIntegerExact(),
            BigDecimal.class, Conversions::exact,
            Float.class, Number::floatValue,
            Double.class, Number::doubleValue);

    private static final Map<List<Class<?>>, UnaryOperator<Object>> OTHERS = Map.of(
            List.of(Instant.class, OffsetDateTime.class), value -> ((Instant) value).atOffset(ZoneOffset.UTC),
            List.of(Instant.class, ZonedDateTime.class), value -> ((Instant) value).atZone(ZoneOffset.UTC),
            List.of(Interval.class, Duration.class), value -> duration((Interval) value),
            List.of(UUID.class, String.class), Object::toString);

    private Conversions() {}

    static Optional<UnaryOperator<Object>> between(ResolvableType source, ResolvableType target) {
        Class<?> from = ClassUtils.resolvePrimitiveIfNecessary(source.toClass());
        Class<?> to = ClassUtils.resolvePrimitiveIfNecessary(target.toClass());
        if (from == List.class && source.resolveGeneric() != null && (to == List.class || to.isArray())) {
            return elements(source.getGeneric(), target);
        }
        if (Number.class.isAssignableFrom(from) && NUMBERS.containsKey(to)) {
            // Even to the same class: a numeric column's NaN is a Double.
            Function<Number, Object> conversion = NUMBERS.get(to);
            return Optional.of(value -> to.isInstance(value) ? value : conversion.apply((Number) value));
        }
        if (to.isAssignableFrom(from)) {
            return Optional.of(UnaryOperator.identity());
        }
        if (from == String.class && to.isEnum()) {
            return Optional.of(constantByName(to));
        }
        return Optional.ofNullable(OTHERS.get(List.of(from, to)));
    }

    private static Optional<UnaryOperator<Object>> elements(ResolvableType element, ResolvableType target) {
        ResolvableType wanted = target.isArray() ? target.getComponentType() : target.getGeneric();
        if (!target.isArray() && wanted.toClass() == Object.class) {
            return Optional.of(UnaryOperator.identity());
        }
        return between(element, wanted).map(conversion -> value -> {
            List<?> list = ((List<?>) value)
                    .stream()
                            .map(item -> item == null ? null : wanted(wanted, conversion.apply(item)))
                            .toList();
            return target.isArray() ? array(list, wanted.toClass()) : list;
        });
    }

    /** A column's type does not say how many dimensions its arrays have, so an element may turn out to be a list. */
    private static Object wanted(ResolvableType type, Object element) {
        return ClassUtils.resolvePrimitiveIfNecessary(type.toClass()).cast(element);
    }

    private static Object array(List<?> list, Class<?> component) {
        Object array = Array.newInstance(component, list.size());
        for (int i = 0; i < list.size(); i++) {
            Array.set(array, i, list.get(i));
        }
        return array;
    }

    private static UnaryOperator<Object> constantByName(Class<?> type) {
        Map<Object, Object> constants = new HashMap<>();
        for (Object constant : type.getEnumConstants()) {
            constants.put(((Enum<?>) constant).name(), constant);
        }
        return label -> {
            Object constant = constants.get(label);
            if (constant == null) {
                throw new IllegalArgumentException("No such constant in " + type.getName());
            }
            return constant;
        };
    }

    private static BigDecimal exact(Number number) {
        return number instanceof BigDecimal decimal ? decimal : new BigDecimal(number.toString());
    }

    private static Duration duration(Interval interval) {
        if (interval.months() != 0) {
            throw new ArithmeticException("A month has no fixed length");
        }
        return Duration.ofDays(interval.days()).plus(interval.microseconds(), ChronoUnit.MICROS);
    }
}
