package io.rowcast.internal.dialect.mysql.typing;

import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.common.ValueOrdering;
import io.rowcast.internal.dialect.mysql.value.MySqlTypes;
import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import io.rowcast.internal.type.WordOrdering;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Picks the function that a call names. */
final class Calls {

    private final Arithmetic arithmetic;
    private final Comparisons comparisons;
    private final TextFunctions texts;
    private final Times times;

    Calls(Arithmetic arithmetic, Comparisons comparisons, TextFunctions texts, Times times) {
        this.arithmetic = arithmetic;
        this.comparisons = comparisons;
        this.texts = texts;
        this.times = times;
    }

    Operand function(String name, List<Operand> arguments) {
        Optional<Operand> call = switch (arguments.size()) {
            case 0 -> Optional.empty();
            case 1 -> unary(name, arguments.get(0));
            case 2 -> binary(name, arguments);
            case 3 -> ternary(name, arguments);
            default -> Optional.empty();
        };
        return call.or(() -> arguments.isEmpty() ? Optional.empty() : variadic(name, arguments))
                .orElseThrow(() -> Conversions.refusal("calls " + name
                        + arguments.stream()
                                .map(argument -> argument.type().name())
                                .collect(Collectors.joining(", ", "(", ")"))));
    }

    /** A number is true unless it is 0. */
    Operand condition(Operand operand) {
        if (operand.kind() == TypeKind.BOOLEAN) {
            return operand;
        }
        if (Conversions.isNull(operand)) {
            return Conversions.constant(null, SqlType.BOOLEAN);
        }
        if (!operand.kind().isInteger()) {
            return Conversions.map(
                    "true", SqlType.BOOLEAN, Conversions.toDouble(operand), value -> (Double) value != 0);
        }
        Expr zero = new Expr.Constant(0L, MySqlTypes.BIGINT, false);
        Ordering integers = new WordOrdering(MySqlTypes.BIGINT);
        return Operand.of(
                new Expr.Comparison(ComparisonOperator.NOT_EQUAL, operand.expr(), zero, integers), List.of(operand));
    }

    private Optional<Operand> unary(String name, Operand only) {
        Operand call = switch (name) {
            case "abs" -> NumberFunctions.abs(only);
            case "sign" -> NumberFunctions.sign(only);
            case "floor" -> NumberFunctions.round(name, RoundingMode.FLOOR, only, null);
            case "ceil", "ceiling" -> NumberFunctions.round("ceiling", RoundingMode.CEILING, only, null);
            case "round" -> NumberFunctions.round(name, RoundingMode.HALF_UP, only, null);
            case "lower", "lcase" -> texts.changeCase("lower", only);
            case "upper", "ucase" -> texts.changeCase("upper", only);
            case "length", "octet_length" -> texts.length(only, true);
            case "char_length", "character_length" -> texts.length(only, false);
            case "ltrim", "rtrim", "btrim" -> TextFunctions.trim(name, only);
            case "date" -> times.cast(only, MySqlTypes.DATE);
            default -> null;
        };
        return call == null ? times.field(name, only) : Optional.of(call);
    }

    private Optional<Operand> binary(String name, List<Operand> both) {
        Operand first = both.get(0);
        Operand second = both.get(1);
        return Optional.ofNullable(
                switch (name) {
                    case "mod" -> arithmetic.apply("%", first, second);
                    case "round" -> NumberFunctions.round(name, RoundingMode.HALF_UP, first, second);
                    case "truncate" -> NumberFunctions.round(name, RoundingMode.DOWN, first, second);
                    case "substring", "substr" -> TextFunctions.part("substring", both);
                    case "left", "right" -> TextFunctions.part(name, both);
                    case "datediff" -> times.daysBetween(first, second);
                    case "ifnull" -> coalesce(both);
                    case "nullif" ->
                        choice(
                                Operand.of(comparisons.compare(ComparisonOperator.EQUAL, first, second), both),
                                Conversions.constant(null, SqlType.UNKNOWN),
                                first);
                    default -> null;
                });
    }

    private Optional<Operand> ternary(String name, List<Operand> three) {
        return Optional.ofNullable(
                switch (name) {
                    case "substring", "substr", "mid" -> TextFunctions.part("substring", three);
                    case "replace" -> texts.replace(three);
                    case "if" -> choice(condition(three.get(0)), three.get(1), three.get(2));
                    default -> null;
                });
    }

    private Optional<Operand> variadic(String name, List<Operand> arguments) {
        return Optional.ofNullable(
                switch (name) {
                    case "concat" -> texts.concat(arguments);
                    case "coalesce" -> coalesce(arguments);
                    case "greatest", "least" -> arguments.size() < 2 ? null : extreme(name, arguments);
                    default -> null;
                });
    }

    private static Operand coalesce(List<Operand> arguments) {
        List<Operand> values = Alternatives.unify(arguments, "COALESCE");
        return Operand.of(new Expr.Coalesce(Operand.exprs(values), values.get(0).type()), values);
    }

    private static Operand choice(Operand condition, Operand ifTrue, Operand otherwise) {
        List<Operand> values = Alternatives.unify(List.of(ifTrue, otherwise), "IF");
        List<Operand> inputs = List.of(condition, values.get(0), values.get(1));
        return Operand.of(new Expr.Choice(Operand.exprs(inputs), values.get(0).type()), inputs);
    }

    private static @Nullable Operand extreme(String name, List<Operand> arguments) {
        if (!arguments.stream().allMatch(value -> Conversions.isExact(value) && !MySqlTypes.isUnsigned(value.type()))) {
            return null;
        }
        List<Operand> values = Alternatives.unify(arguments, name);
        SqlType type = values.get(0).type();
        Comparator<Object> order = type.kind() == TypeKind.NUMERIC ? ValueOrdering.NUMERIC : new WordOrdering(type);
        Comparator<Object> best = name.equals("least") ? order.reversed() : order;
        return Conversions.call(
                name, type, (Routine.OnValues) all -> Collections.max(Arrays.asList(all), best), values);
    }
}
