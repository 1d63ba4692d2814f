package io.rowcast.internal.dialect.postgres.function;

import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.dialect.postgres.value.Dimension;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.Sizes;
import io.rowcast.internal.type.SqlArray;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the routines on arrays, each for one element type. */
public final class ArrayFunctions {

    private static final SqlArray EMPTY = SqlArray.of(List.of());
    private static final int MAX_DIMENSIONS = 6;

    private ArrayFunctions() {}

    /** {@code ARRAY[...]}. Where the elements are arrays, the result has their type and one more dimension. */
    public static Routine constructor(SqlType element, int count) {
        boolean nested = element.kind() == TypeKind.ARRAY;
        Routine.NullAware body =
                arguments -> nested ? stack(Arrays.asList(arguments)) : SqlArray.of(Arrays.asList(arguments));
        return new Routine(
                "array", Collections.nCopies(count, element), nested ? element : SqlType.arrayOf(element), body);
    }

    /** Applies a routine of one parameter to each element. */
    public static Routine mapping(Routine each) {
        SqlType from = each.parameters().get(0);
        Routine.OnValues body =
                arguments -> PostgresCasts.map((SqlArray) arguments[0], element -> PostgresCasts.call(each, element));
        return new Routine("each " + each.name(), List.of(SqlType.arrayOf(from)), SqlType.arrayOf(each.result()), body);
    }

    /** {@code value test ANY (array)}. The name must identify the test. */
    public static Routine any(String name, SqlType value, SqlType array, BiPredicate<Object, Object> test) {
        Routine.NullAware body = arguments -> {
            if (!(arguments[1] instanceof SqlArray elements)) {
                return null;
            }
            Object left = arguments[0];
            boolean unknown = false;
            for (Object element : elements.flatten()) {
                if (left == null || element == null) {
                    unknown = true;
                } else if (test.test(left, element)) {
                    return true;
                }
            }
            return unknown ? null : false;
        };
        return new Routine(
                name + " any",
                List.of(value, array),
                SqlType.BOOLEAN,
                body,
                both -> Sizes.of(both[0]) * count(both[1]));
    }

    /** The innermost elements of an array; none for NULL. */
    static long count(@Nullable Object array) {
        return array instanceof SqlArray elements ? elements.flatten().size() : 0;
    }

    /** A text is compared only as far as the element goes, but a number or a document is taken apart each time. */
    private static long search(SqlType array, @Nullable Object[] arguments) {
        return array.elementType().kind() == TypeKind.TEXT ? 0 : count(arguments[0]) * Sizes.of(arguments[1]);
    }

    /** An element. It is NULL out of bounds, and unless there is one subscript for each dimension. */
    public static Routine subscript(SqlType array, int count) {
        List<SqlType> parameters = new ArrayList<>(List.of(array));
        parameters.addAll(Collections.nCopies(count, SqlType.INTEGER));
        Routine.OnValues body = arguments -> {
            Object level = arguments[0];
            for (int i = 1; i <= count; i++) {
                if (!(level instanceof SqlArray elements)) {
                    return null;
                }
                long index = (long) (Integer) arguments[i] - elements.lowerBound();
                level = index >= 0 && index < elements.size() ? elements.get((int) index) : null;
            }
            return level instanceof SqlArray ? null : level;
        };
        return new Routine("subscript", parameters, array.elementType(), body);
    }

    /** {@code cardinality}, {@code array_ndims}, {@code array_length}, {@code array_lower} or {@code array_upper}. */
    public static Routine measure(String name, SqlType array) {
        boolean whole = name.equals("cardinality") || name.equals("array_ndims");
        Routine.OnValues body = arguments -> {
            List<Dimension> shape = Dimension.of(arguments[0]);
            if (name.equals("cardinality")) {
                return shape.stream()
                        .map(Dimension::length)
                        .reduce((one, other) -> one * other)
                        .orElse(0);
            }
            int number = whole ? shape.size() : (Integer) arguments[1];
            if (number < 1 || number > shape.size()) {
                return null;
            }
            Dimension dimension = shape.get(number - 1);
            return switch (name) {
                case "array_length" -> dimension.length();
                case "array_lower" -> dimension.lowerBound();
                case "array_upper" -> dimension.lowerBound() + dimension.length() - 1;
                default -> number;
            };
        };
        return new Routine(name, whole ? List.of(array) : List.of(array, SqlType.INTEGER), SqlType.INTEGER, body);
    }

    /** {@code @>}, {@code <@} or {@code &&}. A NULL element is contained in nothing. */
    public static Routine containment(String symbol, SqlType array, Ordering equality) {
        int container = symbol.equals("<@") ? 1 : 0;
        Routine.OnValues body = arguments -> {
            Set<Object> held = ((SqlArray) arguments[container])
                    .flatten().stream()
                            .filter(Objects::nonNull)
                            .map(equality::equalityKey)
                            .collect(Collectors.toSet());
            Predicate<@Nullable Object> isHeld =
                    element -> element != null && held.contains(equality.equalityKey(element));
            Stream<@Nullable Object> sought = ((SqlArray) arguments[1 - container]).flatten().stream();
            return symbol.equals("&&") ? sought.anyMatch(isHeld) : sought.allMatch(isHeld);
        };
        return new Routine(symbol, List.of(array, array), SqlType.BOOLEAN, body);
    }

    public static Routine position(SqlType array, boolean hasStart, Ordering equality) {
        Routine.NullAware body = arguments -> {
            SqlArray elements = flat(arguments[0]);
            Object sought = arguments[1];
            if (elements.isEmpty() || (sought == null && !elements.contains(null))) {
                return null;
            }
            Integer start = hasStart ? (Integer) arguments[2] : Integer.valueOf(elements.lowerBound());
            if (start == null) {
                throw new EvaluationException("the initial position of array_position must not be NULL");
            }
            for (int i = 0; i < elements.size(); i++) {
                if (elements.lowerBound() + i >= start && isSame(elements.get(i), sought, equality)) {
                    return elements.lowerBound() + i;
                }
            }
            return null;
        };
        List<SqlType> parameters = List.of(array, array.elementType(), SqlType.INTEGER);
        return new Routine(
                "array_position",
                parameters.subList(0, hasStart ? 3 : 2),
                SqlType.INTEGER,
                body,
                arguments -> search(array, arguments));
    }

    public static Routine remove(SqlType array, Ordering equality) {
        Routine.NullAware body = arguments -> {
            SqlArray elements = flat(arguments[0]);
            List<@Nullable Object> kept = new ArrayList<>(elements);
            kept.removeIf(element -> isSame(element, arguments[1], equality));
            return arguments[0] == null ? null : kept.isEmpty() ? EMPTY : new SqlArray(kept, elements.lowerBound());
        };
        return new Routine(
                "array_remove",
                List.of(array, array.elementType()),
                array,
                body,
                arguments -> search(array, arguments));
    }

    /** {@code array_append}, {@code array_prepend} or {@code array_cat}. */
    public static Routine join(String name, SqlType array) {
        if (name.equals("array_cat")) {
            Routine.NullAware body = arguments -> concat((SqlArray) arguments[0], (SqlArray) arguments[1]);
            return new Routine(name, List.of(array, array), array, body);
        }
        boolean append = name.equals("array_append");
        Routine.NullAware body = arguments -> {
            SqlArray elements = flat(arguments[append ? 0 : 1]);
            List<@Nullable Object> longer = new ArrayList<>(elements);
            longer.add(append ? longer.size() : 0, arguments[append ? 1 : 0]);
            return new SqlArray(longer, elements.isEmpty() ? 1 : elements.lowerBound());
        };
        SqlType element = array.elementType();
        return new Routine(name, append ? List.of(array, element) : List.of(element, array), array, body);
    }

    /** {@code array_to_string}. NULL elements are left out, unless there is a text for them. */
    public static Routine toText(SqlType array, boolean hasNullText, ValueRules values) {
        Routine.NullAware body = arguments -> {
            if (!(arguments[0] instanceof SqlArray elements && arguments[1] instanceof String separator)) {
                return null;
            }
            String nullText = hasNullText ? (String) arguments[2] : null;
            List<String> parts = elements.flatten().stream()
                    .map(element -> element == null ? nullText : values.format(array.elementType(), element))
                    .filter(Objects::nonNull)
                    .toList();
            return TextFunctions.join(separator, parts);
        };
        List<SqlType> parameters = List.of(array, SqlType.TEXT, SqlType.TEXT);
        return new Routine("array_to_string", parameters.subList(0, hasNullText ? 3 : 2), SqlType.TEXT, body);
    }

    private static SqlArray stack(List<@Nullable Object> arrays) {
        if (arrays.stream().allMatch(array -> Dimension.of(array).isEmpty())) {
            return EMPTY;
        }
        if (Dimension.of(arrays.get(0)).size() >= MAX_DIMENSIONS) {
            throw new EvaluationException("an array has at most 6 dimensions");
        }
        return rectangular(arrays, 1);
    }

    /** An array with one dimension fewer than the other joins it as one element. */
    private static @Nullable SqlArray concat(@Nullable SqlArray left, @Nullable SqlArray right) {
        if (left == null || right == null) {
            return left == null ? right : left;
        }
        if (left.isEmpty() || right.isEmpty()) {
            return left.isEmpty() ? right : left;
        }
        int deeper =
                Integer.compare(Dimension.of(left).size(), Dimension.of(right).size());
        List<@Nullable Object> joined = new ArrayList<>(deeper < 0 ? List.<Object>of(left) : left);
        joined.addAll(deeper > 0 ? List.<Object>of(right) : right);
        return rectangular(joined, (deeper < 0 ? right : left).lowerBound());
    }

    private static SqlArray rectangular(List<@Nullable Object> elements, int lowerBound) {
        if (!Dimension.isRectangular(elements)) {
            throw new EvaluationException("the inner arrays of an array must have one shape");
        }
        return new SqlArray(elements, lowerBound);
    }

    /** An array of at most one dimension. NULL counts as empty. */
    private static SqlArray flat(@Nullable Object array) {
        if (Dimension.of(array).size() > 1) {
            throw new EvaluationException("this operation needs an array of one dimension");
        }
        return array == null ? EMPTY : (SqlArray) array;
    }

    private static boolean isSame(@Nullable Object one, @Nullable Object other, Ordering equality) {
        return (one == null || other == null) ? Objects.equals(one, other) : equality.compare(one, other) == 0;
    }
}
