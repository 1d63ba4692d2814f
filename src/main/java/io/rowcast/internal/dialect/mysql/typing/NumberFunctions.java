package io.rowcast.internal.dialect.mysql.typing;

import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.mysql.value.Doubles;
import io.rowcast.internal.dialect.mysql.value.MySqlTypes;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** The functions of numbers, and the casts to them. */
final class NumberFunctions {

    private static final BigDecimal LEAST = BigDecimal.valueOf(Long.MIN_VALUE);
    private static final BigDecimal GREATEST = BigDecimal.valueOf(Long.MAX_VALUE);

    private NumberFunctions() {}

    static Operand abs(Operand operand) {
        Arithmetic.requireComputable(operand);
        if (!Conversions.isExact(operand)) {
            return Conversions.map(
                    "abs", MySqlTypes.DOUBLE, Conversions.toDouble(operand), value -> Math.abs((Double) value));
        }
        Operand number = Conversions.toDecimal(operand);
        if (!Conversions.isWhole(operand)) {
            return Conversions.map("abs", Arithmetic.plain(number.type()), number, value -> ((BigDecimal) value).abs());
        }
        return MySqlTypes.isUnsigned(operand.type())
                ? Conversions.map("abs", MySqlTypes.UNSIGNED, number, value -> value)
                : Conversions.map(
                        "abs", MySqlTypes.BIGINT, number, value -> Arithmetic.signed(((BigDecimal) value).abs()));
    }

    static Operand sign(Operand operand) {
        Arithmetic.requireComputable(operand);
        return Conversions.map(
                "sign", MySqlTypes.BIGINT, Conversions.toDouble(operand), value -> (long) Math.signum((Double) value));
    }

    /** @param places null for none */
    static Operand round(String name, RoundingMode mode, Operand operand, @Nullable Operand places) {
        Arithmetic.requireComputable(operand);
        int scale = places == null ? 0 : places(name, places);
        if (Conversions.isWhole(operand)) {
            return MySqlTypes.isUnsigned(operand.type()) ? abs(operand) : Conversions.toBigint(operand);
        }
        if (operand.kind() == TypeKind.NUMERIC && scale <= operand.type().scale()) {
            return Conversions.map(
                    name, MySqlTypes.decimal(scale), operand, value -> ((BigDecimal) value).setScale(scale, mode));
        }
        if (places != null || !operand.kind().isFloat()) {
            throw Conversions.refusal("calls " + name + " on a float or text, or with more places than its value has");
        }
        return Conversions.map(
                name,
                MySqlTypes.DOUBLE,
                Conversions.toDouble(operand),
                value -> Doubles.finite(
                        switch (mode) {
                            case FLOOR -> Math.floor((Double) value);
                            case CEILING -> Math.ceil((Double) value);
                            default -> Math.rint((Double) value);
                        }));
    }

    /** An unsigned integer keeps its bits, and a decimal that is too large becomes the nearest that fits. */
    static Operand toSigned(Operand operand) {
        requireExact(operand, "signed");
        if (Conversions.fitsWord(operand)) {
            return Conversions.toBigint(operand);
        }
        boolean wraps = Conversions.isWhole(operand);
        return Conversions.map("signed", MySqlTypes.BIGINT, operand, value -> {
            BigDecimal whole = ((BigDecimal) value).setScale(0, RoundingMode.HALF_UP);
            return (wraps ? whole : whole.max(LEAST).min(GREATEST)).longValue();
        });
    }

    static Operand toUnsigned(Operand operand) {
        requireExact(operand, "unsigned");
        if (!Conversions.isWhole(operand)) {
            throw Conversions.refusal("casts a decimal to unsigned");
        }
        return Conversions.map(
                "unsigned",
                MySqlTypes.UNSIGNED,
                toSigned(operand),
                value -> new BigDecimal(Long.toUnsignedString((Long) value)));
    }

    static Operand toDecimal(Operand operand, SqlType type) {
        requireExact(operand, "decimal");
        BigDecimal greatest =
                new BigDecimal(BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE), type.scale());
        return Conversions.map(
                "fit",
                type,
                Conversions.toDecimal(operand),
                value -> ((BigDecimal) value)
                        .setScale(type.scale(), RoundingMode.HALF_UP)
                        .max(greatest.negate())
                        .min(greatest));
    }

    private static void requireExact(Operand operand, String type) {
        Conversions.requireModelled(operand);
        if (!Conversions.isExact(operand)) {
            throw Conversions.refusal("casts a value of type " + operand.type() + " to " + type);
        }
    }

    /** The result's scale depends on it. */
    private static int places(String name, Operand places) {
        if (places.expr() instanceof Expr.Constant literal && literal.value() instanceof Integer count && count >= 0) {
            return count;
        }
        throw Conversions.refusal("calls " + name + " with places that are negative, or not a literal");
    }
}
