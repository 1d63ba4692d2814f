package io.rowcast.internal.index;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/** The postings under one key, once they are too many for a leaf: a {@link SortedRun} for each register and width. */
final class SortedBucket {

    /** Narrowest first. */
    private SortedRun[] runs = {};

    SortedBucket(long[] leaf) {
        // Widest first, so that narrow ranges find a run to join.
        IntStream.range(0, Postings.count(leaf))
                .mapToObj(index -> Postings.slice(leaf, index, index + 1))
                .sorted(Comparator.comparingInt(posting -> -SortedRun.widthClass(posting, Postings.FIRST)))
                .forEach(this::add);
    }

    SortedRun[] runs() {
        return runs;
    }

    void add(long[] posting) {
        for (SortedRun run : runs) {
            if (run.mayHold(posting) && run.welcomes(posting)) {
                run.add(posting);
                return;
            }
        }
        SortedRun run = new SortedRun(posting);
        run.add(posting);
        runs = Arrays.copyOf(runs, runs.length + 1);
        runs[runs.length - 1] = run;
        Arrays.sort(runs, Comparator.comparingInt(sorted -> sorted.widthClass));
    }

    void remove(long[] posting) {
        for (SortedRun run : runs) {
            if (run.mayHold(posting) && run.remove(posting)) {
                if (run.isEmpty()) {
                    runs = Arrays.stream(runs).filter(other -> other != run).toArray(SortedRun[]::new);
                }
                return;
            }
        }
        throw new IllegalStateException("The index lost a posting");
    }
}
