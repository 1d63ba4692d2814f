package io.rowcast.internal.dialect.mysql.typing;

import io.rowcast.internal.dialect.Operand;
import io.rowcast.internal.dialect.mysql.value.MySqlTypes;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.plan.Aggregate;
import io.rowcast.internal.plan.Expr;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * Decimal arithmetic. The server divides to a multiple of nine digits, computes on with those, and rounds only what it shows. So
 * {@code 1/3*3} is 1.0000; the latest MySQL does so only for an average. The type of such a value is a <em>quotient</em>, whose precision is the most digits that it has
 * after its point.
 *
 * @param divisionDigits how many more of them a quotient shows than its dividend
 */
record Decimals(int divisionDigits) implements Aggregate.Digits {

    private static final String QUOTIENT = "quotient";
    private static final String UNCERTAIN = "rounded quotient";
    private static final String SHOWN = "shown";
    private static final int WORD = 9;

    /** The server has nine, and cuts digits off to stay within them. */
    private static final int MAX_WORDS = 8;

    static boolean isQuotient(SqlType type) {
        return type.name().equals(QUOTIENT);
    }

    static boolean isUncertain(SqlType type) {
        return type.name().equals(UNCERTAIN);
    }

    /** Whether it is what {@link #shown} made of a quotient. */
    static boolean wasQuotient(Expr expr) {
        return expr instanceof Expr.Call call && call.routine().name().equals(SHOWN);
    }

    /** For a quotient that the server rounds only if it puts it in a temporary table. */
    static SqlType uncertain(SqlType type) {
        return SqlType.of(TypeKind.NUMERIC, UNCERTAIN).withModifiers(type.precision(), type.scale());
    }

    /** The most digits that a value has after its point. */
    static int digits(SqlType type) {
        return isQuotient(type) ? type.precision() : type.kind() == TypeKind.NUMERIC ? type.scale() : 0;
    }

    static SqlType type(int scale, int digits) {
        if (Math.max(scale, digits) > MySqlTypes.MAX_SCALE) {
            throw Conversions.refusal("computes a decimal with more than 30 digits after its point");
        }
        return digits <= scale
                ? MySqlTypes.decimal(scale)
                : SqlType.of(TypeKind.NUMERIC, QUOTIENT).withModifiers(digits, scale);
    }

    /** Without hidden digits. */
    static Operand shown(Operand operand) {
        return rounded(SHOWN, operand);
    }

    static Operand rounded(String name, Operand operand) {
        int scale = operand.type().scale();
        return isQuotient(operand.type())
                ? Conversions.map(
                        name,
                        MySqlTypes.decimal(scale),
                        operand,
                        value -> ((BigDecimal) value).setScale(scale, RoundingMode.HALF_UP))
                : operand;
    }

    static BigDecimal checked(BigDecimal number) {
        int whole = Math.max(0, number.precision() - number.scale());
        if (whole + number.scale() > MySqlTypes.MAX_DIGITS || words(whole) + words(number.scale()) > MAX_WORDS) {
            throw new EvaluationException("DECIMAL value is out of range");
        }
        return number;
    }

    SqlType quotientType(SqlType dividend, SqlType divisor) {
        int scale = dividend.kind() == TypeKind.NUMERIC ? dividend.scale() : 0;
        return type(scale + divisionDigits, quotientDigits(digits(dividend), digits(divisor)));
    }

    /** Null for a zero divisor. */
    @Nullable
    BigDecimal divide(BigDecimal dividend, BigDecimal divisor) {
        return divisor.signum() == 0 ? null : quotient(dividend, divisor);
    }

    @Override
    public BigDecimal sum(BigDecimal sum) {
        return checked(sum);
    }

    @Override
    public BigDecimal average(BigDecimal sum, long count) {
        return quotient(sum, BigDecimal.valueOf(count));
    }

    @Override
    public BigDecimal variance(BigDecimal numerator, BigDecimal denominator) {
        throw new UnsupportedOperationException("Only doubles have a variance here");
    }

    @Override
    public BigDecimal deviation(BigDecimal numerator, BigDecimal denominator) {
        return variance(numerator, denominator);
    }

    private BigDecimal quotient(BigDecimal dividend, BigDecimal divisor) {
        return checked(dividend.divide(divisor, quotientDigits(dividend.scale(), divisor.scale()), RoundingMode.DOWN));
    }

    /** Each operand is filled up to whole words, and that counts towards the extra digits. */
    private int quotientDigits(int ofDividend, int ofDivisor) {
        return WORD * Math.max(words(ofDividend) + words(ofDivisor), words(ofDividend + ofDivisor + divisionDigits));
    }

    private static int words(int digits) {
        return (digits + WORD - 1) / WORD;
    }
}
