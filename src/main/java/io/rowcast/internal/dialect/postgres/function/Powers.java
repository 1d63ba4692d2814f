package io.rowcast.internal.dialect.postgres.function;

import static io.rowcast.internal.dialect.postgres.function.NumericFunctions.MAX_CHOSEN_SCALE;
import static io.rowcast.internal.dialect.postgres.function.NumericFunctions.SIGNIFICANT_DIGITS;
import static io.rowcast.internal.type.SqlType.DOUBLE;
import static io.rowcast.internal.type.SqlType.NUMERIC;

import io.rowcast.internal.dialect.common.ValueOrdering;
import io.rowcast.internal.dialect.postgres.value.Numerics;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.Sizes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Powers with a whole exponent. The database approximates them, so the true value is computed here and served only where
 * the database's error cannot reach a digit that it keeps.
 */
final class Powers {

    private static final int MAX_EXPONENT = 1000;
    private static final int DIGITS_OF_A_FLOAT = 17;

    /** The first version that picks a numeric power's scale by its size. */
    private static final int SCALES_BY_SIZE = 16;

    /** The database estimates a base's logarithm from its first group of digits and this many more. */
    private static final int ESTIMATED_DIGITS = 12;

    /** More than the error of that estimate, in proportion to the logarithm where that exceeds 1. */
    private static final double ESTIMATE_ERROR = 2e-14;

    /** The database works with at least eight more digits than it keeps, so this many of them are right. */
    private static final int SURE_DIGITS = 6;

    private static final BigDecimal HALF = new BigDecimal("0.5");

    private final int majorVersion;

    Powers(int majorVersion) {
        this.majorVersion = majorVersion;
    }

    void addTo(FunctionTable table) {
        for (String name : List.of("^", "pow", "power")) {
            table.values(
                    name,
                    List.of(DOUBLE, DOUBLE),
                    DOUBLE,
                    both -> ofFloat((Double) both[0], exponent(both[1])),
                    Powers::cost);
            table.requireConstant(name, List.of(DOUBLE, DOUBLE), 0);
            table.requireConstant(name, List.of(DOUBLE, DOUBLE), 1);
            table.values(name, List.of(NUMERIC, NUMERIC), NUMERIC, both -> ofNumeric(both[0], both[1]), Powers::cost);
            table.requireConstant(name, List.of(NUMERIC, NUMERIC), 1);
            table.restrict(name, List.of(NUMERIC, NUMERIC), 1, Powers::exponent);
        }
    }

    /** The exact power is worked out, however few of its digits are kept. */
    private static long cost(@Nullable Object[] both) {
        long digits = both[0] instanceof BigDecimal base ? base.precision() : DIGITS_OF_A_FLOAT;
        double exponent = both[1] instanceof Number number ? Math.abs(number.doubleValue()) : 0;
        // A power with more digits than numeric holds is refused before any work is done.
        long product = digits * (long) Math.min(exponent, MAX_EXPONENT);
        return product > Numerics.MAX_WHOLE_DIGITS + Numerics.MAX_SCALE ? 0 : Sizes.ofDigits(product);
    }

    private static int exponent(Object value) {
        double nearest = ((Number) value).doubleValue();
        int whole = (int) nearest;
        if (whole != nearest
                || Math.abs(nearest) > MAX_EXPONENT
                || (value instanceof BigDecimal exact && exact.compareTo(BigDecimal.valueOf(whole)) != 0)) {
            throw FunctionTable.notReproducedFor("a power whose exponent is not a whole number from -1,000 to 1,000");
        }
        return whole;
    }

    /** C libraries differ in how they round a power, but all give one that needs no rounding. */
    private static double ofFloat(double base, int exponent) {
        requireDefined(base == 0, exponent);
        double power = StrictMath.pow(base, exponent);
        if (base == 0) {
            return power;
        }
        if (Double.isFinite(base) && Double.isFinite(power) && Math.abs(power) >= Double.MIN_NORMAL) {
            BigDecimal product = new BigDecimal(base).pow(Math.abs(exponent));
            BigDecimal claimed = new BigDecimal(power);
            if (exponent < 0
                    ? product.multiply(claimed).compareTo(BigDecimal.ONE) == 0
                    : product.compareTo(claimed) == 0) {
                return power;
            }
        }
        throw FunctionTable.notReproducedFor("a power that double precision cannot hold exactly; cast to numeric");
    }

    private Object ofNumeric(Object baseValue, Object exponentValue) {
        int exponent = exponent(exponentValue);
        if (!(baseValue instanceof BigDecimal written)) {
            return NumericFunctions.numeric(Math.pow((Double) baseValue, exponent));
        }
        requireDefined(written.signum() == 0, exponent);
        BigDecimal base = ValueOrdering.stripped(written);
        BigDecimal leading = base.signum() == 0 ? BigDecimal.ONE : leadingDigits(base);
        double logarithm = exponent * log10(leading);
        if (logarithm > Numerics.MAX_WHOLE_DIGITS + 1) {
            throw Numerics.outOfRange(NUMERIC);
        }
        int least = Math.max(written.scale(), majorVersion < SCALES_BY_SIZE ? 0 : ((BigDecimal) exponentValue).scale());
        // The logarithm of a power of ten is exact. Any other that is almost whole may be cut either way.
        double error = leading.unscaledValue().equals(BigInteger.ONE)
                ? 0
                : ESTIMATE_ERROR * Math.max(Math.abs(exponent), Math.abs(logarithm));
        int scale = scale(logarithm - error, least);
        if (scale != scale(logarithm + error, least)) {
            throw tooClose();
        }
        return logarithm < -scale - 2 ? BigDecimal.valueOf(0, scale) : Numerics.checked(rounded(base, exponent, scale));
    }

    private int scale(double logarithm, int least) {
        int wholeDigits = majorVersion < SCALES_BY_SIZE ? 0 : (int) logarithm;
        return Math.min(Math.max(SIGNIFICANT_DIGITS - wholeDigits, least), MAX_CHOSEN_SCALE);
    }

    private static BigDecimal rounded(BigDecimal base, int exponent, int scale) {
        if ((long) base.precision() * Math.abs(exponent) > Numerics.MAX_WHOLE_DIGITS + Numerics.MAX_SCALE) {
            throw FunctionTable.notReproducedFor("a power with this many digits");
        }
        BigDecimal product = base.pow(Math.abs(exponent));
        BigDecimal dividend = exponent < 0 ? BigDecimal.ONE : product;
        BigDecimal divisor = exponent < 0 ? product : BigDecimal.ONE;
        BigDecimal longer = dividend.divide(divisor, scale + SURE_DIGITS, RoundingMode.HALF_UP);
        BigDecimal dropped = longer.subtract(longer.setScale(scale, RoundingMode.DOWN));
        // The database multiplies without error while the product fits the digits that it works with.
        boolean exact = exponent >= 0 && product.scale() <= scale + SURE_DIGITS;
        if (!exact && dropped.abs().scaleByPowerOfTen(scale).compareTo(HALF) == 0) {
            throw tooClose();
        }
        return longer.setScale(scale, RoundingMode.HALF_UP);
    }

    private static BigDecimal leadingDigits(BigDecimal base) {
        int scale = ESTIMATED_DIGITS - NumericFunctions.GROUP * NumericFunctions.weight(base);
        return base.abs().setScale(scale, RoundingMode.DOWN).stripTrailingZeros();
    }

    private static double log10(BigDecimal positive) {
        int magnitude = positive.precision() - positive.scale() - 1;
        return magnitude + Math.log10(positive.scaleByPowerOfTen(-magnitude).doubleValue());
    }

    private static void requireDefined(boolean zeroBase, int exponent) {
        if (zeroBase && exponent < 0) {
            throw new EvaluationException("zero raised to a negative power is undefined");
        }
    }

    private static RuntimeException tooClose() {
        return FunctionTable.notReproducedFor("a power whose last digit the database may round either way");
    }
}
