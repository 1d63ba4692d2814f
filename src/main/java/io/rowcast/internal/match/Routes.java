package io.rowcast.internal.match;

import io.rowcast.internal.operator.Delta;
import io.rowcast.internal.operator.Operator;
import io.rowcast.internal.stage.Stage;
import java.util.Arrays;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The operator behind each slot. A match reads this dense array, which stays in cache, and not its {@link Result}, which
 * would not.
 */
public final class Routes {

    private final IdentityHashMap<Operator, Integer> users = new IdentityHashMap<>();
    private Operator[] operators = new Operator[16];

    /** The operator of every result, while they all share one. Then not even the array is read. */
    private @Nullable Operator common;

    public void add(Result result) {
        if (result.slot() >= operators.length) {
            operators = Arrays.copyOf(operators, result.slot() + result.slot() / 4);
        }
        operators[result.slot()] = result.operator;
        users.merge(result.operator, 1, Integer::sum);
        common = users.size() == 1 ? result.operator : null;
    }

    @SuppressWarnings("NullAway") // A free slot is never read.
    public void remove(Result result) {
        operators[result.slot()] = null;
        if (users.merge(result.operator, -1, Integer::sum) == 0) {
            users.remove(result.operator);
            common = users.size() == 1 ? users.keySet().iterator().next() : null;
        }
    }

    /** Applies a delta for some slots. Neighbours that share an operator share one call of it. */
    void apply(int[] slots, int from, int to, Delta delta, Stage stage) {
        for (int start = from, end; start < to; start = end) {
            Operator operator = common;
            end = to;
            if (operator == null) {
                operator = operators[slots[start]];
                end = start + 1;
                while (end < to && operators[slots[end]] == operator) {
                    end++;
                }
            }
            operator.apply(delta, stage.of(slots, start, end, operator.shape()));
        }
    }
}
