package io.rowcast.internal.match;

import io.rowcast.internal.compile.Pipeline;
import io.rowcast.internal.fold.FoldProgram;
import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.stage.Stage;
import java.util.Arrays;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The pipeline behind each slot. A match reads this dense array, which stays in cache, and not its {@link Result}, which
 * would not.
 */
public final class Routes {

    private final IdentityHashMap<Pipeline, Integer> users = new IdentityHashMap<>();
    private Pipeline[] pipelines = new Pipeline[16];

    /** The pipeline of every result, while they all share one. Then not even the array is read. */
    private @Nullable Pipeline common;

    public void add(Result result) {
        if (result.slot() >= pipelines.length) {
            pipelines = Arrays.copyOf(pipelines, result.slot() + result.slot() / 4);
        }
        pipelines[result.slot()] = result.pipeline();
        users.merge(result.pipeline(), 1, Integer::sum);
        common = users.size() == 1 ? result.pipeline() : null;
    }

    @SuppressWarnings("NullAway") // A free slot is never read.
    public void remove(Result result) {
        pipelines[result.slot()] = null;
        if (users.merge(result.pipeline(), -1, Integer::sum) == 0) {
            users.remove(result.pipeline());
            common = users.size() == 1 ? users.keySet().iterator().next() : null;
        }
    }

    /** Applies a delta for some slots. Neighbours that share a pipeline share one call of it. */
    void apply(int[] slots, int from, int to, Delta delta, Stage stage, @Nullable FoldInputs folds) {
        for (int start = from, end; start < to; start = end) {
            Pipeline pipeline = common;
            end = to;
            if (pipeline == null) {
                pipeline = pipelines[slots[start]];
                end = start + 1;
                while (end < to && pipelines[slots[end]] == pipeline) {
                    end++;
                }
            }
            FoldProgram fold = pipeline.fold();
            if (fold == null) {
                pipeline.apply(delta, stage.of(slots, start, end, pipeline.shape()));
            } else if (folds != null) {
                pipeline.apply(delta, folds.of(slots, start, end, fold));
            }
        }
    }
}
