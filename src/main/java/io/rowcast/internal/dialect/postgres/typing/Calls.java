package io.rowcast.internal.dialect.postgres.typing;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.postgres.function.ByteFunctions;
import io.rowcast.internal.dialect.postgres.function.FunctionTable;
import io.rowcast.internal.dialect.postgres.function.JsonFunctions;
import io.rowcast.internal.dialect.postgres.function.NumberFunctions;
import io.rowcast.internal.dialect.postgres.function.TemporalFunctions;
import io.rowcast.internal.dialect.postgres.function.TextFunctions;
import io.rowcast.internal.dialect.postgres.function.VariadicFunctions;
import io.rowcast.internal.dialect.postgres.value.PostgresValues;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.ComparisonOperator;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Types calls of functions and operators. */
final class Calls {

    private static final int MAX_ARGUMENTS = 100;
    private static final Set<String> CLOCKS =
            Set.of("now", "clock_timestamp", "statement_timestamp", "transaction_timestamp", "timeofday");
    private static final Set<String> VOLATILE = Set.of("random", "gen_random_uuid", "nextval", "currval");
    private static final Set<String> SEARCHES =
            Set.of("position", "strpos", "replace", "split_part", "string_to_array", "starts_with", "^@");
    private static final Set<String> CONTAINMENTS = Set.of("@>", "<@");
    private static final Set<String> REGULAR_EXPRESSIONS = Set.of("~", "~*", "!~", "!~*");

    private final FunctionTable table = new FunctionTable();
    private final Set<String> usersFunctions;
    private final PostgresValues values;
    private final Conversions conversions;
    private final Collations collations;
    private final Comparisons comparisons;
    private final Overloads overloads;
    private final ArrayCalls arrays;

    Calls(
            DatabaseSchema schema,
            PostgresValues values,
            Conversions conversions,
            Collations collations,
            Comparisons comparisons) {
        this.usersFunctions = schema.usersFunctions();
        this.values = values;
        this.conversions = conversions;
        this.collations = collations;
        this.comparisons = comparisons;
        this.overloads = new Overloads(conversions);
        this.arrays = new ArrayCalls(values, conversions, comparisons);
        NumberFunctions.addTo(table, schema.majorVersion());
        TemporalFunctions.addTo(table, schema);
        JsonFunctions.addTo(table);
        TextFunctions.addTo(table);
        ByteFunctions.addTo(table, values);
    }

    ArrayCalls arrays() {
        return arrays;
    }

    Operand operator(String symbol, List<Operand> operands) {
        if (operands.size() == 2 && REGULAR_EXPRESSIONS.contains(symbol)) {
            throw ErrorCode.NEEDS_REREAD.exception("the query matches a regular expression");
        }
        if (operands.size() == 2 && operands.stream().anyMatch(operand -> operand.kind() == TypeKind.ARRAY)) {
            Optional<Operand> onArrays = arrays.operator(symbol, operands);
            if (onArrays.isPresent()) {
                return onArrays.get();
            }
        }
        if (CONTAINMENTS.contains(symbol)
                && operands.stream().allMatch(operand -> operand.kind() == TypeKind.UNKNOWN)) {
            // The table has these for jsonb alone, but the database also for arrays and ranges.
            throw ambiguous(symbol, operands, true);
        }
        if (symbol.equals("||") && joinsTextWithAnother(operands)) {
            return resolve(symbol, conversions.convertAll(operands, SqlType.TEXT), true);
        }
        return resolve(symbol, operands, true);
    }

    Operand function(String written, List<Operand> arguments) {
        String name = written.startsWith("pg_catalog.") ? written.substring("pg_catalog.".length()) : written;
        refuseChangeable(name);
        if (arguments.isEmpty()) {
            return resolve(name, arguments, false);
        }
        return switch (name) {
            case "coalesce" -> {
                List<Operand> unified = conversions.unify(arguments, "COALESCE");
                yield Operand.of(
                        new Expr.Coalesce(Operand.exprs(unified), unified.get(0).type()), unified);
            }
            case "nullif" -> {
                requireCount(name, arguments, 2);
                yield comparisons.nullIf(arguments.get(0), arguments.get(1));
            }
            case "greatest", "least" -> extreme(name, conversions.unify(arguments, name.toUpperCase(Locale.ROOT)));
            case "concat", "concat_ws" -> concat(name, arguments);
            case "lower", "upper", "initcap" -> {
                Routine routine = collations.caseFunction(name, arguments);
                yield apply(choose(name, List.of(routine), arguments, false), arguments);
            }
            case "encode", "decode" -> hex(name, arguments);
            default -> arrays.function(name, arguments).orElseGet(() -> resolve(name, arguments, false));
        };
    }

    static void requireCount(String name, List<Operand> arguments, int count) {
        if (arguments.size() != count) {
            throw ErrorCode.TYPE_MISMATCH.exception(name + " takes " + count + " arguments, not " + arguments.size());
        }
    }

    private static void refuseChangeable(String name) {
        if (PostgresAggregates.isBuiltIn(name)) {
            throw ErrorCode.NEEDS_REREAD.exception("the query uses the aggregate function " + name);
        }
        if (CLOCKS.contains(name)) {
            throw ErrorCode.NEEDS_REREAD.exception(name + "() reads the clock, so the result changes without a write");
        }
        if (VOLATILE.contains(name)) {
            throw ErrorCode.NEEDS_REREAD.exception(name + "() gives another value each time");
        }
    }

    /** Text joins with any value, which is cast to text; but a string beside bytea or jsonb takes that type. */
    private static boolean joinsTextWithAnother(List<Operand> operands) {
        Set<TypeKind> kinds = operands.stream().map(Operand::kind).collect(Collectors.toSet());
        return kinds.stream().anyMatch(TypeKind::isText)
                || (kinds.contains(TypeKind.UNKNOWN)
                        && !kinds.contains(TypeKind.BYTEA)
                        && !kinds.contains(TypeKind.JSONB));
    }

    private Operand extreme(String name, List<Operand> unified) {
        SqlType type = unified.get(0).type();
        Ordering ordering = comparisons.ordering(ComparisonOperator.LESS, type, unified);
        return Conversions.call(
                VariadicFunctions.extreme(name.equals("greatest"), type, unified.size(), ordering), unified);
    }

    private Operand concat(String name, List<Operand> arguments) {
        boolean separated = name.equals("concat_ws");
        if (arguments.size() > MAX_ARGUMENTS
                || (separated
                        && (arguments.size() < 2
                                || !conversions.isImplicit(arguments.get(0).type(), SqlType.TEXT)))) {
            throw mismatch(name, arguments, false);
        }
        List<Operand> typed = new ArrayList<>();
        for (Operand argument : arguments) {
            Conversions.requireModelled(argument.type());
            SqlType type = separated && typed.isEmpty() ? SqlType.TEXT : Conversions.settled(argument.type());
            typed.add(conversions.convert(argument, type));
        }
        return Conversions.call(VariadicFunctions.concat(separated, types(typed), values), typed);
    }

    private Operand hex(String name, List<Operand> arguments) {
        requireCount(name, arguments, 2);
        if (!(arguments.get(1).expr() instanceof Expr.Constant format
                && format.value() instanceof String text
                && text.equalsIgnoreCase("hex"))) {
            throw ErrorCode.NEEDS_REREAD.exception(name + " is reproduced only with the literal format 'hex'");
        }
        return resolve(name, arguments, false);
    }

    private Operand resolve(String name, List<Operand> arguments, boolean operator) {
        if (table.overloads(name).isEmpty()) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "the engine does not know the " + (operator ? "operator " : "function ") + name);
        }
        Routine routine = choose(name, table.overloads(name), arguments, operator);
        if (!table.isReproduced(routine)) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "the engine does not reproduce " + describe(name, routine.parameters(), operator));
        }
        if (SEARCHES.contains(name) && routine.parameters().get(0).kind().isText()) {
            collations.requireBytewiseEquality(arguments);
        }
        return apply(routine, arguments);
    }

    private Routine choose(String name, List<Routine> candidates, List<Operand> arguments, boolean operator) {
        arguments.forEach(argument -> Conversions.requireModelled(argument.type()));
        List<Routine> best = overloads.best(candidates, types(arguments), operator);
        if (best.isEmpty() && hasUnlistedOverload(name, arguments)) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "the engine does not know " + describe(name, types(arguments), operator));
        }
        if (best.isEmpty()) {
            throw mismatch(name, arguments, operator);
        }
        if (best.size() > 1) {
            throw ambiguous(name, arguments, operator);
        }
        return best.get(0);
    }

    private boolean hasUnlistedOverload(String name, List<Operand> arguments) {
        return usersFunctions.contains(name)
                || (name.contains("_extract_path") && arguments.size() > 2)
                || (name.equals("length") && arguments.size() == 2);
    }

    private Operand apply(Routine routine, List<Operand> arguments) {
        List<Operand> typed = new ArrayList<>(conversions.convertEach(arguments, routine.parameters()));
        for (int i = 0; i < typed.size(); i++) {
            if (typed.get(i).variable() && table.needsConstant(routine, i)) {
                throw ErrorCode.NEEDS_REREAD.exception("the engine reproduces "
                        + describe(
                                routine.name(),
                                routine.parameters(),
                                !Character.isLetter(routine.name().charAt(0)))
                        + " only where argument " + (i + 1) + " is a constant or a bind");
            }
            if (!typed.get(i).variable() && table.isRestricted(routine, i)) {
                typed.set(i, checked(routine, i, typed.get(i)));
            }
        }
        return Conversions.call(routine, typed);
    }

    /** The engine computes what reads no column at registration, so a bound zone or pattern is refused there. */
    private Operand checked(Routine routine, int position, Operand argument) {
        Routine.OnValues check = value -> {
            table.checkConstant(routine, position, value[0]);
            return value[0];
        };
        if (argument.expr() instanceof Expr.Constant constant && constant.value() != null) {
            table.checkConstant(routine, position, constant.value());
            return argument;
        }
        String name = "argument " + position + " of " + routine.name() + routine.parameters();
        return Conversions.call(new Routine(name, List.of(argument.type()), argument.type(), check), List.of(argument));
    }

    static RowcastException mismatch(String name, List<Operand> arguments, boolean operator) {
        return ErrorCode.TYPE_MISMATCH.exception(
                describe(name, types(arguments), operator) + " does not exist. Check the operands, or add a cast");
    }

    private static RowcastException ambiguous(String name, List<Operand> arguments, boolean operator) {
        return ErrorCode.TYPE_MISMATCH.exception(
                describe(name, types(arguments), operator) + " is ambiguous. Add a cast");
    }

    private static List<SqlType> types(List<Operand> operands) {
        return operands.stream().map(Operand::type).toList();
    }

    private static String describe(String name, List<SqlType> types, boolean operator) {
        if (operator) {
            return "the operator " + (types.size() == 2 ? types.get(0) + " " : "") + name + " "
                    + types.get(types.size() - 1);
        }
        return types.stream().map(SqlType::name).collect(Collectors.joining(", ", "the function " + name + "(", ")"));
    }
}
