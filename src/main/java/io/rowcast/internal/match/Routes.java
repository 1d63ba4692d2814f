package io.rowcast.internal.match;

import io.rowcast.internal.index.Hits;
import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.operator.Operator;
import io.rowcast.internal.stage.Stage;
import java.util.Arrays;
import java.util.function.IntToLongFunction;

/**
 * The operator behind each slot. A match reads this dense array, which stays in cache, and not its {@link Result}, which
 * would not.
 */
public final class Routes {

    private Operator[] operators = new Operator[16];

    private final IntToLongFunction touchDownstream;

    @SuppressWarnings("UnusedVariable") // Only written, so that the compiler cannot drop the reads.
    private long touched;

    /** The function reads whatever else is kept by slot and will be needed for a match. */
    public Routes(IntToLongFunction touchDownstream) {
        this.touchDownstream = touchDownstream;
    }

    public void add(Result result) {
        if (result.slot() >= operators.length) {
            operators = Arrays.copyOf(operators, result.slot() + result.slot() / 4);
        }
        operators[result.slot()] = result.operator;
    }

    @SuppressWarnings("NullAway") // A free slot is never read.
    public void remove(Result result) {
        operators[result.slot()] = null;
    }

    /** Java has no prefetch. A tight loop of reads lets the cache misses of all matches overlap in the same way. */
    void prefetch(Hits hits) {
        long sum = 0;
        for (int i = 0; i < hits.count(); i++) {
            int slot = hits.slot(i);
            sum += touchDownstream.applyAsLong(slot) + (operators[slot] == null ? 0 : 1);
        }
        touched = sum;
    }

    void apply(int slot, Delta delta, Stage stage) {
        Operator operator = operators[slot];
        operator.apply(delta, stage.of(slot, operator.shape()));
    }
}
