package io.rowcast.benchmarks.workload;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Draws the fields' values from one random stream, evenly or with Zipf's law for the user and the tenant. */
final class Draws {

    static final int AMOUNTS = 10_000_000;

    private final SplittableRandom random;
    private final int size;
    private final double @Nullable [] harmonic;

    Draws(SplittableRandom random, int size, boolean zipf) {
        this.random = random;
        this.size = size;
        this.harmonic = zipf ? harmonicNumbers(count(Field.USER_ID)) : null;
    }

    int size() {
        return size;
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    /** How many values the field has. */
    int count(Field field) {
        return switch (field) {
            case USER_ID, USER_UUID -> size / 4;
            case TENANT_ID, TENANT_UUID -> size / 20;
            case STATUS -> 8;
            case REGION -> 32;
            case PRIORITY -> 10;
            case NOTE -> 2;
            case ID, AMOUNT, CREATED_AT, PRICE, CODE -> AMOUNTS;
        };
    }

    int value(Field field) {
        int count = count(field);
        if (harmonic == null || (field != Field.USER_ID && field != Field.TENANT_ID)) {
            return below(count);
        }
        int found = Arrays.binarySearch(harmonic, 0, count, random.nextDouble(harmonic[count - 1]));
        return found < 0 ? -found - 1 : found;
    }

    /** Different values, sorted. */
    int[] distinct(Field field, int count) {
        TreeSet<Integer> values = new TreeSet<>();
        while (values.size() < count) {
            values.add(value(field));
        }
        return values.stream().mapToInt(Integer::intValue).toArray();
    }

    /** The first and last value of a range whose width is even around the mean. */
    int[] range(Field field, int meanWidth) {
        int width = 1 + below(2 * meanWidth - 1);
        int low = below(count(field) - width + 1);
        return new int[] {low, low + width - 1};
    }

    private static double[] harmonicNumbers(int count) {
        double[] sums = new double[count];
        double sum = 0;
        for (int rank = 1; rank <= count; rank++) {
            sum += 1.0 / rank;
            sums[rank - 1] = sum;
        }
        return sums;
    }
}
