package io.rowcast.internal.dialect.sqlite.typing;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.sqlite.function.Functions;
import io.rowcast.internal.dialect.sqlite.function.Patterns;
import io.rowcast.internal.dialect.sqlite.function.TimeFunctions;
import io.rowcast.internal.dialect.sqlite.value.Affinity;
import io.rowcast.internal.dialect.sqlite.value.SqliteValues;
import io.rowcast.internal.dialect.sqlite.value.Texts;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Types operators and functions. */
final class Calls {

    /** Earlier versions round other halves up, and show other days for a 31st of February. */
    private static final int ROUNDING_AND_TIMES_SINCE = 53;

    private final int version;
    private final Set<String> replaced;
    private final Texts texts;
    private final Functions functions;
    private final Comparisons comparisons;

    Calls(DatabaseSchema schema, Comparisons comparisons) {
        this.version = schema.majorVersion();
        this.replaced = schema.usersFunctions();
        this.texts = Texts.in(schema);
        this.functions = new Functions(texts);
        this.comparisons = comparisons;
    }

    Operand operator(String symbol, List<Operand> operands) {
        if (symbol.equals("+") && operands.size() == 1) {
            return Operands.through("+", Affinity.ANY, operands.get(0), value -> value);
        }
        if (symbol.equals("like")) {
            return like(operands);
        }
        if (symbol.equals("glob")) {
            return SqliteExpressions.truthOf(function(symbol, List.of(operands.get(1), operands.get(0))));
        }
        Routine routine = functions.find(symbol, operands.size());
        if (routine == null) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "the query uses the operator " + symbol + ", which the engine does not reproduce");
        }
        return Operands.call(routine, operands);
    }

    Operand function(String name, List<Operand> arguments) {
        requireBuiltIn(SqliteTokens.functionName(name));
        int count = arguments.size();
        if (version < ROUNDING_AND_TIMES_SINCE
                && (TimeFunctions.NAMES.contains(name) || (name.equals("round") && count > 1))) {
            throw ErrorCode.NEEDS_REREAD.exception("the query calls " + name
                    + ", which the engine reproduces only for SQLite 3." + ROUNDING_AND_TIMES_SINCE + " and later");
        }
        if ((name.equals("coalesce") && count > 1) || (name.equals("ifnull") && count == 2)) {
            return Operand.of(
                    new Expr.Coalesce(Operand.exprs(Operands.values(arguments)), SqliteValues.ANY), arguments);
        }
        if (name.equals("iif") && count == 3) {
            List<Operand> parts = new ArrayList<>(Operands.values(arguments));
            parts.set(0, SqliteExpressions.truthOf(arguments.get(0)));
            return Operand.of(new Expr.Choice(Operand.exprs(parts), SqliteValues.ANY), arguments);
        }
        if (name.equals("nullif") && count == 2) {
            return comparisons.nullIf(arguments);
        }
        if (!SqliteTokens.functionName(name).equals(name)) {
            return comparisons.extreme(name.endsWith("max"), arguments);
        }
        Routine routine = TimeFunctions.NAMES.contains(name) ? ofTime(name, arguments) : functions.find(name, count);
        if (routine == null) {
            throw ErrorCode.NEEDS_REREAD.exception("the query calls " + name + " with " + count
                    + (count == 1 ? " argument" : " arguments") + ", which the engine does not reproduce");
        }
        return Operands.call(routine, arguments);
    }

    void requireBuiltIn(String name) {
        if (replaced.contains(name)) {
            throw ErrorCode.NEEDS_REREAD.exception(
                    "the query uses " + name + ", which an extension, a pragma or the application defines");
        }
    }

    private Operand like(List<Operand> operands) {
        requireBuiltIn("like");
        Routine subject = Functions.routine("like subject", 1, SqlType.TEXT, x -> Patterns.subject(texts.of(x[0])));
        Routine pattern = Functions.routine(
                "like",
                operands.size() - 1,
                SqlType.PATTERN,
                x -> Patterns.like(texts.of(x[0]), x.length > 1 ? texts.of(x[1]) : null));
        Expr like = new Expr.Like(
                Operands.call(subject, operands.subList(0, 1)).expr(),
                Operands.call(pattern, operands.subList(1, operands.size())).expr());
        return Operand.of(like, operands);
    }

    /** Its format and its modifiers must be literals, so that it is known now whether they are reproduced. */
    private Routine ofTime(String name, List<Operand> arguments) {
        int time = name.equals("strftime") ? 1 : 0;
        if (arguments.size() <= time
                || Operands.has(
                        arguments.get(time).expr(),
                        part -> part instanceof Expr.Constant literal
                                && literal.value() instanceof String text
                                && TimeFunctions.isPresent(text))) {
            throw TimeFunctions.readsClock(name);
        }
        List<String> literals = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i++) {
            if (i == time) {
                continue;
            }
            if (!(arguments.get(i).expr() instanceof Expr.Constant literal && literal.value() instanceof String text)) {
                throw ErrorCode.NEEDS_REREAD.exception(
                        "the format or a modifier of " + name + " is not a string literal");
            }
            literals.add(text);
        }
        return TimeFunctions.routine(name, literals);
    }
}
