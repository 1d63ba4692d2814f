package io.rowcast.internal.dialect.postgres.function;

import io.rowcast.internal.dialect.postgres.value.Numerics;
import io.rowcast.internal.plan.Aggregate;
import java.math.BigDecimal;

/** The digits of PostgreSQL's numeric aggregates, which follow from those of its division. */
public enum AggregateDigits implements Aggregate.Digits {
    INSTANCE;

    @Override
    public BigDecimal sum(BigDecimal sum) {
        return Numerics.checked(sum);
    }

    @Override
    public BigDecimal average(BigDecimal sum, long count) {
        return NumericFunctions.divide(sum(sum), BigDecimal.valueOf(count));
    }

    @Override
    public BigDecimal variance(BigDecimal numerator, BigDecimal denominator) {
        return Numerics.checked(quotient(numerator, denominator));
    }

    /** The root of the variance as it was rounded, and at its scale. */
    @Override
    public BigDecimal deviation(BigDecimal numerator, BigDecimal denominator) {
        BigDecimal variance = quotient(numerator, denominator);
        return Numerics.checked(NumericFunctions.squareRoot(variance, variance.scale()));
    }

    /** Equal values give a bare 0, without a division. */
    private static BigDecimal quotient(BigDecimal numerator, BigDecimal denominator) {
        return numerator.signum() <= 0 ? BigDecimal.ZERO : NumericFunctions.divide(numerator, denominator);
    }
}
