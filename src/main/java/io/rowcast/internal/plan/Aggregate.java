package io.rowcast.internal.plan;

import io.rowcast.internal.type.Ordering;
import io.rowcast.internal.type.SqlType;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate call. FILTER is part of its input, which is NULL for a row that is left out. A value, because it is part of
 * a plan's identity.
 *
 * @param input the position of its argument in an input row; {@link #ROWS} for {@code count(*)}
 * @param form how its argument is added up
 * @param distinct whether equal values count once
 * @param ordering how its argument's values compare, for MIN, MAX and DISTINCT; null for any other
 */
public record Aggregate(
        String name,
        int input,
        SqlType type,
        Statistic statistic,
        Summand.Form form,
        Digits digits,
        boolean distinct,
        @Nullable Ordering ordering) {
    public static final int ROWS = -1;

    /** One that needs only running totals. */
    public Aggregate(String name, int input, SqlType type, Statistic statistic, Summand.Form form, Digits digits) {
        this(name, input, type, statistic, form, digits, false, null);
    }

    /** Whether running totals are enough for it. If not, its values must be held. */
    public boolean isFolded() {
        return ordering == null;
    }

    public boolean isExtreme() {
        return statistic == Statistic.MIN || statistic == Statistic.MAX;
    }

    /** Whether it follows from how often each value occurs, without any sum. */
    public boolean isOfOccurrences() {
        return !isFolded() && (isExtreme() || statistic == Statistic.COUNT);
    }

    /** The same of another input. */
    public Aggregate of(int newInput) {
        return new Aggregate(name, newInput, type, statistic, form, digits, distinct, ordering);
    }

    /** What is computed, whatever the database calls it. */
    public enum Statistic {
        COUNT,
        SUM,
        AVG,
        VAR_POP,
        VAR_SAMP,
        STDDEV_POP,
        STDDEV_SAMP,
        MIN,
        MAX;

        public boolean needsSquares() {
            return this == VAR_POP || this == VAR_SAMP || isDeviation();
        }

        public boolean isOfSample() {
            return this == VAR_SAMP || this == STDDEV_SAMP;
        }

        public boolean isDeviation() {
            return this == STDDEV_POP || this == STDDEV_SAMP;
        }
    }

    /**
     * The digits that a database gives results over integers and decimals. Implementations are values, and throw {@link
     * EvaluationException} where it would raise.
     */
    public interface Digits {

        /** From the exact sum, at the widest scale of its terms. */
        BigDecimal sum(BigDecimal sum);

        BigDecimal average(BigDecimal sum, long count);

        /** From the variance as an exact fraction. The numerator has twice the widest scale of the terms. */
        BigDecimal variance(BigDecimal numerator, BigDecimal denominator);

        /** From the same fraction as {@link #variance}. */
        BigDecimal deviation(BigDecimal numerator, BigDecimal denominator);

        /** The {@link Long} or {@link Double} as which a value of any class is added. */
        default Number term(Object value) {
            return (Number) value;
        }
    }
}
