package io.rowcast.internal.dialect.postgres.value;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;

/** Prints a float in the fewest digits that lie strictly nearer to it than to either neighbour. */
enum FloatText {
    REAL(6, Float.MIN_NORMAL),
    DOUBLE(15, Double.MIN_NORMAL);

    private static final BigDecimal HALF = new BigDecimal("0.5");
    private static final List<RoundingMode> NEAREST_FIRST =
            List.of(RoundingMode.HALF_EVEN, RoundingMode.UP, RoundingMode.DOWN);

    /** Decimals of this many digits all stand for different floats. */
    private final int safeDigits;

    private final double smallestNormal;

    FloatText(int safeDigits, double smallestNormal) {
        this.safeDigits = safeDigits;
        this.smallestNormal = smallestNormal;
    }

    String format(double value) {
        if (!Double.isFinite(value)) {
            return Double.toString(value);
        }
        String sign = Double.doubleToRawLongBits(value) < 0 ? "-" : "";
        if (value == 0) {
            return sign + "0";
        }
        BigDecimal shortest = shortest(Math.abs(value)).stripTrailingZeros();
        int exponent = shortest.precision() - shortest.scale() - 1;
        if (exponent >= -4 && exponent < safeDigits) {
            return sign + shortest.toPlainString();
        }
        return sign
                + shortest.scaleByPowerOfTen(-exponent).toPlainString()
                + (exponent < 0 ? "e-" : "e+")
                + (Math.abs(exponent) < 10 ? "0" : "")
                + Math.abs(exponent);
    }

    private BigDecimal shortest(double value) {
        BigDecimal exact = new BigDecimal(value);
        double previous = this == REAL ? Math.nextDown((float) value) : Math.nextDown(value);
        double step = this == REAL ? Math.ulp((float) value) : Math.ulp(value);
        BigDecimal low = exact.add(new BigDecimal(previous)).multiply(HALF);
        BigDecimal high = exact.add(new BigDecimal(step).multiply(HALF));
        for (int digits = value < smallestNormal ? 1 : safeDigits; ; digits++) {
            for (RoundingMode mode : NEAREST_FIRST) {
                BigDecimal candidate = exact.round(new MathContext(digits, mode));
                if (candidate.compareTo(low) > 0 && candidate.compareTo(high) < 0) {
                    return candidate;
                }
            }
        }
    }
}
