package io.rowcast.internal.dialect.postgres.typing;

import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.postgres.function.ArrayFunctions;
import io.rowcast.internal.dialect.postgres.value.PostgresValues;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Types what works on an array of any element type: constructors, subscripts, operators and functions. */
final class ArrayCalls {

    private final PostgresValues values;
    private final Conversions conversions;
    private final Comparisons comparisons;

    ArrayCalls(PostgresValues values, Conversions conversions, Comparisons comparisons) {
        this.values = values;
        this.conversions = conversions;
        this.comparisons = comparisons;
    }

    Operand construct(List<Operand> elements, @Nullable SqlType castTo) {
        if (elements.isEmpty() && castTo == null) {
            throw ErrorCode.TYPE_MISMATCH.exception("an empty ARRAY needs a cast, as in ARRAY[]::integer[]");
        }
        boolean nested = elements.stream().anyMatch(element -> element.kind() == TypeKind.ARRAY);
        List<Operand> typed = castTo == null
                ? conversions.unify(elements, "ARRAY")
                : conversions.convertAll(elements, nested ? castTo : castTo.elementType());
        SqlType element = typed.isEmpty()
                ? Conversions.bare(Objects.requireNonNull(castTo).elementType())
                : typed.get(0).type();
        Conversions.requireModelled(element);
        return Conversions.call(ArrayFunctions.constructor(element, typed.size()), typed);
    }

    Operand subscript(Operand array, List<Operand> subscripts) {
        if (array.kind() == TypeKind.JSONB) {
            throw ErrorCode.NEEDS_REREAD.exception("the query subscripts jsonb");
        }
        List<Operand> arguments = new ArrayList<>(List.of(array));
        for (Operand subscript : subscripts) {
            if (!conversions.isImplicit(subscript.type(), SqlType.DOUBLE)) {
                throw ErrorCode.TYPE_MISMATCH.exception("a subscript must be a number, not " + subscript.type());
            }
            arguments.add(subscript);
        }
        return apply("subscript", ArrayFunctions.subscript(typeOf(array), subscripts.size()), arguments, false);
    }

    Optional<Operand> operator(String symbol, List<Operand> operands) {
        return Optional.ofNullable(
                switch (symbol) {
                    case "@>", "<@", "&&" -> containment(symbol, operands);
                    case "||" ->
                        join(
                                isElement(operands.get(0))
                                        ? "array_prepend"
                                        : isElement(operands.get(1)) ? "array_append" : "array_cat",
                                operands);
                    default -> null;
                });
    }

    Optional<Operand> function(String name, List<Operand> arguments) {
        Operand first = arguments.get(0);
        return Optional.ofNullable(
                switch (name) {
                    case "cardinality", "array_ndims", "array_length", "array_lower", "array_upper" ->
                        apply(name, ArrayFunctions.measure(name, typeOf(first)), arguments, true);
                    case "array_to_string" ->
                        apply(
                                name,
                                ArrayFunctions.toText(typeOf(first), arguments.size() > 2, values),
                                arguments,
                                true);
                    case "array_cat", "array_append", "array_prepend" -> join(name, arguments);
                    case "array_position", "array_remove" -> search(name, arguments);
                    default -> null;
                });
    }

    /** Both sides must be of exactly one type: these operators convert nothing. */
    private Operand containment(String symbol, List<Operand> operands) {
        SqlType type = typeOf(operands.stream()
                .filter(operand -> operand.kind() == TypeKind.ARRAY)
                .min(Comparator.comparing(operand -> Conversions.isUntyped(operand.type())))
                .orElseThrow());
        if (!operands.stream()
                .allMatch(side -> Conversions.isUntyped(side.type()) || Conversions.same(side.type(), type))) {
            throw Calls.mismatch(symbol, operands, true);
        }
        return apply(symbol, ArrayFunctions.containment(symbol, type, equality(type, operands)), operands, true);
    }

    private Operand join(String name, List<Operand> arguments) {
        Calls.requireCount(name, arguments, 2);
        SqlType type = commonArrayType(name, arguments, !name.equals("array_prepend"), !name.equals("array_append"));
        return apply(name, ArrayFunctions.join(name, type), arguments, true);
    }

    private Operand search(String name, List<Operand> arguments) {
        boolean hasStart = name.equals("array_position") && arguments.size() > 2;
        Calls.requireCount(name, arguments, hasStart ? 3 : 2);
        SqlType type = commonArrayType(name, arguments, true, false);
        Ordering equality = equality(type, arguments);
        Routine routine = name.equals("array_remove")
                ? ArrayFunctions.remove(type, equality)
                : ArrayFunctions.position(type, hasStart, equality);
        return apply(name, routine, arguments, true);
    }

    /** The array of the type that the elements of the first two arguments have in common. */
    private SqlType commonArrayType(String name, List<Operand> arguments, boolean firstIsArray, boolean secondIsArray) {
        List<Operand> elements = List.of(
                firstIsArray ? element(arguments.get(0)) : arguments.get(0),
                secondIsArray ? element(arguments.get(1)) : arguments.get(1));
        elements.forEach(element -> Conversions.requireModelled(element.type()));
        return conversions
                .commonType(elements)
                .filter(type -> type.kind() != TypeKind.ARRAY)
                .map(SqlType::arrayOf)
                .orElseThrow(() -> Calls.mismatch(name, arguments, false));
    }

    private Ordering equality(SqlType array, List<Operand> operands) {
        List<Operand> compared = array.elementType().kind().isText() ? operands : List.of();
        return comparisons.ordering(ComparisonOperator.EQUAL, array.elementType(), compared);
    }

    private Operand apply(String name, Routine routine, List<Operand> arguments, boolean implicitly) {
        List<SqlType> parameters = routine.parameters();
        Calls.requireCount(name, arguments, parameters.size());
        for (int i = 0; implicitly && i < parameters.size(); i++) {
            if (!conversions.isImplicit(arguments.get(i).type(), parameters.get(i))) {
                throw Calls.mismatch(name, arguments, false);
            }
        }
        return Conversions.call(routine, conversions.convertEach(arguments, parameters));
    }

    private static boolean isElement(Operand operand) {
        return operand.kind() != TypeKind.ARRAY && operand.kind() != TypeKind.UNKNOWN;
    }

    private static Operand element(Operand array) {
        return array.relabelled(Comparisons.elementType(array));
    }

    private static SqlType typeOf(Operand array) {
        if (array.kind() == TypeKind.UNKNOWN) {
            throw ErrorCode.TYPE_MISMATCH.exception("a string that stands for an array needs a cast here");
        }
        return Conversions.settled(SqlType.arrayOf(Comparisons.elementType(array)));
    }
}
