package io.rowcast.internal.plan;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One input of a grouping's aggregates, and what is added up of it.
 *
 * <p>A row of totals that is read from the database has the keys, the number of rows, and then the columns of each summand:
 * those that its form lists, and last the sum of squares if it is {@code squared}. That sum is read without its decimal
 * point, in the square of the plain sum's unit. Sums may be anything where no finite value is counted.
 * A class may also be {@code =} and the one value that all have. Then the sums are ignored.
 *
 * @param input its position in an input row
 */
public record Summand(int input, Form form, boolean squared) {

    /** How values are added up, and the columns in which the database does so. */
    public enum Form {
        /** Not at all. The count of values. */
        COUNTED(1),
        /** Integers. Their count, and their sum. */
        WHOLE(2),
        /** Decimals of one scale, or NaN. The count of NaNs, that of the others, and the sum of those. */
        FIXED(3),
        /** Any decimals. A class that all have, which is their scale, NaN or an infinity; their count; their sum. */
        DECIMAL(3),
        /**
         * Floats. A class that all have, which is NaN, an infinity, -0, or an exponent; their count; their sum as a whole
         * number of 2 to that exponent.
         */
        FLOAT(3),
        /** Integers and floats, each as {@link Aggregate.Digits#term} gives it. The term of a row that stands for one. */
        MIXED(1);

        private final int columns;

        Form(int columns) {
            this.columns = columns;
        }
    }

    /** One for each input that a running total reads, in the order of their positions. */
    public static List<Summand> of(Grouping grouping) {
        Map<Integer, Summand> byInput = new TreeMap<>();
        for (Aggregate aggregate : grouping.aggregates()) {
            if (aggregate.input() != Aggregate.ROWS && aggregate.isFolded()) {
                boolean squared = aggregate.statistic().needsSquares();
                byInput.merge(
                        aggregate.input(), new Summand(aggregate.input(), aggregate.form(), squared), Summand::with);
            }
        }
        return List.copyOf(byInput.values());
    }

    /** How many columns it has in a row of totals. */
    public int columns() {
        return form.columns + (squared ? 1 : 0);
    }

    /** The same cell may be typed both with and without its scale, and the later form serves for both. */
    private Summand with(Summand other) {
        return new Summand(input, form.compareTo(other.form) < 0 ? other.form : form, squared || other.squared);
    }
}
