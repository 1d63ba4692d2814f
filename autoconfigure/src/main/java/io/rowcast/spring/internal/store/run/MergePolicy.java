package io.rowcast.spring.internal.store.run;

import java.util.List;

/**
 * Chooses the runs to merge. When it has nothing more to choose, each run is larger than all later ones together. So there
 * are few runs, the deltas take less room than the base, and an entry is written again about once for each doubling.
 */
public final class MergePolicy {

    /** Most runs that are listed or read at once. */
    public static final int MOST_RUNS = 4096;

    /** Most chunks of full size that are held at once. */
    private static final int WIDTH = 128;

    private static final long SMALL = 16 * 1024;

    private MergePolicy() {}

    public static boolean fitInMemory(List<Run> runs) {
        return runs.stream().mapToLong(Run::weight).sum() <= (long) WIDTH * Run.CHUNK_BYTES;
    }

    /**
     * Consecutive runs: none, or at least two.
     *
     * @param whole whether to go on until only the base is left
     */
    public static List<Run> choose(List<Run> runs, boolean whole) {
        List<Run> due = due(runs, whole);
        return fitInMemory(due) ? due : cheapest(due);
    }

    /** Whether the choice leaves out runs that are due. */
    public static boolean isPartial(List<Run> runs, boolean whole) {
        return !fitInMemory(due(runs, whole));
    }

    private static List<Run> due(List<Run> runs, boolean whole) {
        int start = runs.size();
        long later = 0;
        for (int i = runs.size() - 1; i > 0; i--) {
            later += runs.get(i).bytes();
            if (whole || runs.get(i - 1).bytes() <= later + SMALL) {
                start = i - 1;
            }
        }
        return runs.subList(start, runs.size());
    }

    private static List<Run> cheapest(List<Run> runs) {
        int best = 0;
        long least = Long.MAX_VALUE;
        long sum = 0;
        for (int end = 0; end < runs.size(); end++) {
            sum += runs.get(end).bytes()
                    - (end < WIDTH ? 0 : runs.get(end - WIDTH).bytes());
            if (end >= WIDTH - 1 && sum < least) {
                least = sum;
                best = end - WIDTH + 1;
            }
        }
        return runs.subList(best, best + WIDTH);
    }
}
