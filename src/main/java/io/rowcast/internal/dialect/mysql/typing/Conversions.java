package io.rowcast.internal.dialect.mysql.typing;

import io.rowcast.RowcastException;
import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.mysql.value.Doubles;
import io.rowcast.internal.dialect.mysql.value.MySqlTypes;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.plan.Routine;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts operands as MySQL does, without being asked. What it does in more than one way is refused. */
final class Conversions {

    /** An integer of no more digits is exact as a double too, so it does not matter which the server makes of a string. */
    private static final int DIGITS_OF_DOUBLE = 15;

    private static final Pattern PLAIN_NUMBER = Pattern.compile("-?\\d{1,30}(\\.\\d{1,30})?");

    private Conversions() {}

    static RowcastException refusal(String what) {
        return ErrorCode.NEEDS_REREAD.exception("the query " + what + ", which the engine does not reproduce");
    }

    static Operand call(String name, SqlType result, Routine.Body body, Operand... arguments) {
        return call(name, result, body, List.of(arguments));
    }

    static Operand call(String name, SqlType result, Routine.Body body, List<Operand> arguments) {
        List<SqlType> parameters = arguments.stream().map(Operand::type).toList();
        return Operand.of(
                new Expr.Call(new Routine(name, parameters, result, body), Operand.exprs(arguments)), arguments);
    }

    /** A function of one value. */
    static Operand map(String name, SqlType result, Operand argument, Function<Object, @Nullable Object> body) {
        return call(name, result, (Routine.OnValues) arguments -> body.apply(arguments[0]), argument);
    }

    static Operand constant(@Nullable Object value, SqlType type) {
        return Operand.of(new Expr.Constant(value, type, false));
    }

    static boolean isNull(Operand operand) {
        return operand.expr() instanceof Expr.Constant constant && constant.value() == null;
    }

    static boolean isText(Operand operand) {
        return operand.kind().isText() || operand.kind() == TypeKind.UNKNOWN;
    }

    /** Whether it is an integer, a truth or bits. */
    static boolean isWhole(Operand operand) {
        return operand.kind() == TypeKind.BOOLEAN || MySqlTypes.isWhole(operand.type());
    }

    static boolean isExact(Operand operand) {
        return isWhole(operand) || operand.kind() == TypeKind.NUMERIC;
    }

    static boolean isNumber(Operand operand) {
        return isExact(operand) || operand.kind().isFloat();
    }

    /** Whether its values are those of a word that holds an integer. */
    static boolean fitsWord(Operand operand) {
        return operand.kind() == TypeKind.BOOLEAN || operand.kind().isInteger();
    }

    /** Refuses a type that the engine can select, but not compute with. */
    static void requireModelled(Operand operand) {
        SqlType type = operand.type();
        if (type.kind() == TypeKind.OTHER || type.kind() == TypeKind.JSON) {
            throw refusal("computes with type " + type);
        }
        if (type.kind().isFloat() && type.precision() != SqlType.UNSET) {
            throw refusal("computes with a " + type + "(M,D)");
        }
        if (Decimals.isUncertain(type)) {
            throw refusal("computes with a subquery's quotient, whose hidden digits the server may or may not keep");
        }
    }

    /** Of an operand that {@link #fitsWord}. */
    static Operand toBigint(Operand operand) {
        if (operand.type().equals(MySqlTypes.BIGINT)) {
            return operand;
        }
        return call("widen", MySqlTypes.BIGINT, (Routine.OnWord) word -> word, operand);
    }

    /** An integer that a function takes, such as a length. */
    static Operand toCount(Operand operand, String function) {
        if (isNull(operand)) {
            return constant(null, MySqlTypes.BIGINT);
        }
        if (!fitsWord(operand)) {
            throw refusal("gives " + function + " a " + operand.type() + " for an integer");
        }
        return toBigint(operand);
    }

    /** Of an exact number. One that is held as a decimal stays as it is. */
    static Operand toDecimal(Operand operand) {
        requireModelled(operand);
        if (operand.kind() == TypeKind.NUMERIC) {
            return operand;
        }
        return map("decimal", MySqlTypes.decimal(0), toBigint(operand), value -> BigDecimal.valueOf((Long) value));
    }

    static Operand toDouble(Operand operand) {
        requireModelled(operand);
        if (operand.kind() == TypeKind.DOUBLE) {
            return operand;
        }
        if (isNull(operand)) {
            return constant(null, MySqlTypes.DOUBLE);
        }
        if (isNumber(operand)) {
            Operand number = operand.kind() == TypeKind.BOOLEAN ? toBigint(operand) : operand;
            return map("double", MySqlTypes.DOUBLE, number, value -> ((Number) value).doubleValue());
        }
        if (!isText(operand) || !operand.type().labels().isEmpty()) {
            throw refusal("uses a value of type " + operand.type() + " as a number");
        }
        return map("double", MySqlTypes.DOUBLE, toText(operand), text -> Doubles.leading((String) text));
    }

    /** A constant text that is compared with an exact number. */
    static Operand textToDecimal(Operand text) {
        return map("exact number", MySqlTypes.decimal(0), toText(text), value -> {
            BigDecimal number = PLAIN_NUMBER.matcher((String) value).matches() ? new BigDecimal((String) value) : null;
            if (number == null || number.precision() > DIGITS_OF_DOUBLE) {
                throw refusal("compares an exact number with a string that is not a number of up to 15 digits");
            }
            return number;
        });
    }

    static Operand toText(Operand operand) {
        requireModelled(operand);
        if (operand.kind().isText()) {
            return operand;
        }
        if (operand.kind() == TypeKind.UNKNOWN) {
            Expr leaf = operand.expr() instanceof Expr.Bind bind
                    ? new Expr.Bind(bind.index(), MySqlTypes.VARCHAR, true)
                    : new Expr.Constant(((Expr.Constant) operand.expr()).value(), MySqlTypes.VARCHAR, true);
            return Operand.of(leaf, List.of(operand));
        }
        SqlType type = operand.type();
        if (operand.kind() == TypeKind.UUID && !operand.variable()) {
            return map("text", MySqlTypes.VARCHAR, operand, Object::toString);
        }
        if (!isExact(operand)
                || MySqlTypes.isBits(type)
                || type.name().equals("year")
                || type.name().endsWith("zerofill")) {
            throw refusal("uses a value of type " + type + " as text");
        }
        return map(
                "text",
                MySqlTypes.VARCHAR,
                Decimals.shown(toDecimal(operand)),
                value -> ((BigDecimal) value).toPlainString());
    }

    /** A constant text is in UTF-8, as the connection is. */
    static Operand toBytes(Operand operand) {
        if (operand.kind() == TypeKind.BYTEA) {
            return operand;
        }
        if (operand.variable() || !(isText(operand) || operand.kind() == TypeKind.UUID)) {
            throw refusal("mixes bytes with a value of type " + operand.type());
        }
        return map(
                "bytes",
                MySqlTypes.VARBINARY,
                toText(operand),
                text -> ((String) text).getBytes(StandardCharsets.UTF_8));
    }
}
