package io.rowcast.internal.index;

/**
 * Where to look in a sorted array, by the high bits of what is sought: one read in place of most steps of a search. The array
 * may have changed since, so a caller checks what it is told.
 */
final class Signposts {

    private final long lowest;
    private final long highest;
    private final int shift;

    /** The codes are cut into equal parts, one to four for each entry. For each, the last entry at or before its beginning. */
    private final int[] positions;

    Signposts(long[] sorted, int length) {
        // The first entry is left out: an outlier there would crowd all others into one part.
        lowest = sorted[1];
        highest = sorted[length - 1];
        shift = Math.max(0, bits(highest - lowest) - bits(length) - 1);
        positions = new int[part(highest) + 2];
        int position = 0;
        for (int part = 1; part < positions.length - 1; part++) {
            while (position + 1 < length && sorted[position + 1] <= lowest + ((long) part << shift)) {
                position++;
            }
            positions[part] = position;
        }
        positions[positions.length - 1] = length - 1;
    }

    int part(long code) {
        return (int) ((Math.max(lowest, Math.min(highest, code)) - lowest) >>> shift);
    }

    /** The last entry at or before a code of this part is between here and {@link #last}, if there is one. */
    int first(int part) {
        return positions[part];
    }

    int last(int part) {
        return positions[part + 1];
    }

    private static int bits(long unsigned) {
        return Long.SIZE - Long.numberOfLeadingZeros(unsigned);
    }
}
