package io.rowcast.spring.internal.mapping;

import io.rowcast.RowcastException;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.springframework.beans.BeanUtils;
import org.springframework.core.ResolvableType;

/** Fits what a query selects to a listener's row type. A mismatch is a {@link RowcastException}. */
public final class RowTypes {

    public static final String WRONG_ROW_TYPE = "WRONG_ROW_TYPE";

    private RowTypes() {}

    /** The one value as a scalar, or else a record whose components are found by name. */
    public static RowMapper byName(ResolvableType type, List<ResultValue> values) {
        return scalar(type, values).orElseGet(() -> record(type, values));
    }

    /** As {@link #byName}, but a record with a component that no value is named for is filled by position. */
    public static RowMapper byNameOrPosition(ResolvableType type, List<ResultValue> values) {
        RecordComponent[] components = type.toClass().getRecordComponents();
        boolean byPosition = components != null
                && components.length == values.size()
                && Arrays.stream(components)
                        .anyMatch(
                                component -> named(component.getName(), values).size() != 1);
        return byPosition ? scalar(type, values).orElseGet(() -> canonical(type, values)) : byName(type, values);
    }

    /** Calls the constructor that takes these values, preferring one that needs no conversion. */
    public static RowMapper constructed(Class<?> type, List<ResultValue> arguments) {
        ResolvableType owner = ResolvableType.forClass(type);
        Constructor<?> constructor = Arrays.stream(type.getDeclaredConstructors())
                .filter(candidate -> candidate.getParameterCount() == arguments.size())
                .filter(candidate -> IntStream.range(0, arguments.size())
                        .allMatch(i -> arguments
                                .get(i)
                                .as(parameter(owner, candidate, i))
                                .isPresent()))
                .max(Comparator.comparingLong(candidate -> IntStream.range(0, arguments.size())
                        .filter(i -> parameter(owner, candidate, i)
                                .isAssignableFrom(arguments.get(i).type()))
                        .count()))
                .orElseThrow(() -> mismatch(type.getName() + " has no constructor for " + arguments));
        return calling(owner, constructor, arguments);
    }

    /** The values with that name, or else those whose names differ from it only in case and underscores. */
    public static List<ResultValue> named(String name, List<ResultValue> values) {
        List<ResultValue> exact =
                values.stream().filter(value -> value.name().equals(name)).toList();
        return exact.isEmpty()
                ? values.stream().filter(value -> sameWords(value.name(), name)).toList()
                : exact;
    }

    /** Whether two names differ at most as {@code placed_at} and {@code placedAt} do. */
    public static boolean sameWords(String one, String other) {
        return one.replace("_", "").equalsIgnoreCase(other.replace("_", ""));
    }

    public static RowcastException mismatch(String detail) {
        return new RowcastException(WRONG_ROW_TYPE, detail, null);
    }

    private static Optional<RowMapper> scalar(ResolvableType type, List<ResultValue> values) {
        return values.size() == 1 ? values.get(0).as(type) : Optional.empty();
    }

    private static RowMapper record(ResolvableType type, List<ResultValue> values) {
        if (!type.toClass().isRecord()) {
            throw mismatch("the query selects " + values + ", which is not a " + type);
        }
        List<ResultValue> arguments = new ArrayList<>();
        for (RecordComponent component : type.toClass().getRecordComponents()) {
            List<ResultValue> found = named(component.getName(), values);
            if (found.size() != 1) {
                throw mismatch("component '" + component.getName() + "' of " + type + " is named by "
                        + (found.isEmpty() ? "none" : "several") + " of " + values);
            }
            arguments.add(found.get(0));
        }
        return canonical(type, arguments);
    }

    private static RowMapper canonical(ResolvableType type, List<ResultValue> arguments) {
        Class<?>[] parameters = Arrays.stream(type.toClass().getRecordComponents())
                .map(RecordComponent::getType)
                .toArray(Class<?>[]::new);
        try {
            return calling(type, type.toClass().getDeclaredConstructor(parameters), arguments);
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException("Every record has a canonical constructor", e);
        }
    }

    private static RowMapper calling(ResolvableType type, Constructor<?> constructor, List<ResultValue> arguments) {
        List<RowMapper> readers = new ArrayList<>();
        for (ResultValue argument : arguments) {
            ResolvableType parameter = parameter(type, constructor, readers.size());
            String name = constructor.getParameters()[readers.size()].getName();
            readers.add(argument.as(parameter)
                    .orElseThrow(() -> mismatch("'" + name + "' of " + type + " is a " + parameter
                            + ", but the query selects " + argument)));
        }
        RowMapper mapper = row -> BeanUtils.instantiateClass(constructor, RowMapper.mapAll(readers, row));
        return mapper.describedAs("the constructor of " + type);
    }

    private static ResolvableType parameter(ResolvableType owner, Constructor<?> constructor, int position) {
        return ResolvableType.forType(constructor.getParameters()[position].getParameterizedType(), owner);
    }
}
