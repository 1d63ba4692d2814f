package io.rowcast.internal.vm;

import io.rowcast.RowcastException;
import io.rowcast.internal.error.EvaluationException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a program runs against, and the side channel through which a node says that it has no value. */
public final class Frame {

    // States, in rising order of strength: an operation on several operands takes the strongest.
    static final int VALUE = 0;
    static final int MISSING = 1;
    static final int NULL = 2;
    static final int FAILED = 3;

    /** A NULL constant. The database folds the operation away, so not even a failing operand is evaluated. */
    static final int CONSTANT_NULL = 4;

    private static final Object[] NO_ROW = {};

    @Nullable
    Object[] row = NO_ROW;

    Binds binds = Binds.NONE;

    /** Set by every evaluation. Unless it is {@link #VALUE}, what the node returned means nothing. */
    int state;

    /** The cause, after an evaluation that ended missing, failed or with several possible truths. */
    @Nullable
    Doubt doubt;

    /** Rows are never changed once a program has seen them: results are remembered by the array's identity. */
    public Frame on(@Nullable Object[] cells, Binds values) {
        row = cells;
        binds = values;
        return this;
    }

    /** For a program that reads no column. */
    public Frame on(Binds values) {
        return on(NO_ROW, values);
    }

    /** Why the last condition had several possible truths. */
    public Doubt doubt() {
        return Objects.requireNonNull(doubt);
    }

    void giveUp(Doubt cause) {
        state = cause instanceof Doubt.Missing ? MISSING : FAILED;
        doubt = cause;
    }

    /**
     * Any exception counts, so that one subscription's expression can never stop the others. Only a refusal of a
     * constant goes on, to whoever registers it.
     */
    void fail(RuntimeException exception) {
        String message;
        if (exception instanceof EvaluationException) {
            message = String.valueOf(exception.getMessage());
        } else if (exception instanceof RowcastException refusal) {
            if (row == NO_ROW) {
                throw refusal;
            }
            message = refusal.detail();
        } else {
            // Its message may quote a value.
            message = "evaluation ended with " + exception.getClass().getName();
        }
        giveUp(new Doubt.Failure(message));
    }

    /** Combines the state of the operand just evaluated with that of the earlier ones. */
    void merge(int earlierState, @Nullable Doubt earlierDoubt) {
        if (earlierState != VALUE && earlierState >= state) {
            state = earlierState;
            doubt = earlierDoubt;
        }
    }

    boolean isNull() {
        return state == NULL || state == CONSTANT_NULL;
    }

    /** The truths of a strict test whose operands did not all have a value. */
    int truthsWithoutValue() {
        return isNull() ? Truths.UNKNOWN : Truths.ANY;
    }
}
