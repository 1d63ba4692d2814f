package io.rowcast.internal.index;

import java.util.Arrays;

/**
 * The postings under one key, once they are too many for a leaf. Every {@link SortedRun} costs each row a search, so a range
 * goes to its register's short run if it can, and only otherwise to the run for its width.
 */
final class SortedBucket {

    private SortedRun[] runs = {};

    SortedBucket(long[] leaf) {
        for (int i = 0; i < Postings.count(leaf); i++) {
            add(Postings.slice(leaf, i, i + 1));
        }
    }

    SortedRun[] runs() {
        return runs;
    }

    void add(long[] posting) {
        int widthClass = SortedRun.widthClass(posting);
        add(posting, SortedRun.isOpenEnded(widthClass) ? widthClass : SortedRun.SHORT);
    }

    void remove(long[] posting) {
        int widthClass = SortedRun.widthClass(posting);
        for (SortedRun run : runs) {
            if ((isFor(run, posting, SortedRun.SHORT) || isFor(run, posting, widthClass)) && run.remove(posting)) {
                if (run.isEmpty()) {
                    runs = Arrays.stream(runs).filter(other -> other != run).toArray(SortedRun[]::new);
                }
                return;
            }
        }
        throw new IllegalStateException("The index lost a posting");
    }

    private void add(long[] posting, int widthClass) {
        runFor(posting, widthClass).add(posting, tooLong -> add(tooLong, SortedRun.widthClass(tooLong)));
    }

    private SortedRun runFor(long[] posting, int widthClass) {
        for (SortedRun run : runs) {
            if (isFor(run, posting, widthClass)) {
                return run;
            }
        }
        SortedRun run = new SortedRun(Postings.register(posting[Postings.FIRST]), widthClass);
        runs = Arrays.copyOf(runs, runs.length + 1);
        runs[runs.length - 1] = run;
        return run;
    }

    private static boolean isFor(SortedRun run, long[] posting, int widthClass) {
        return run.widthClass == widthClass && run.register == Postings.register(posting[Postings.FIRST]);
    }
}
