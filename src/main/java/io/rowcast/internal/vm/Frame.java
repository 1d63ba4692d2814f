package io.rowcast.internal.vm;

import io.rowcast.RowcastException;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.Sizes;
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
    private static final long UNMEASURED = -1;

    @Nullable
    Object[] row = NO_ROW;

    Binds binds = Binds.NONE;

    /** Set by every evaluation. Unless it is {@link #VALUE}, what the node returned means nothing. */
    int state;

    /** The cause, after an evaluation that ended missing, failed or with several possible truths. */
    @Nullable
    Doubt doubt;

    // The work since the last call of on(), and what its input adds to each Allowance.
    private long built;
    private long read;
    private long extra = UNMEASURED;

    /**
     * Starts an evaluation, with a fresh {@link Allowance}. Rows are never changed once a program has seen them: results
     * are remembered by the array's identity.
     */
    public Frame on(@Nullable Object[] cells, Binds values) {
        row = cells;
        binds = values;
        built = 0;
        read = 0;
        extra = UNMEASURED;
        return this;
    }

    /**
     * For programs that read no column.
     *
     * @param inputSize of the literals and binds that they start from
     */
    public Frame on(Binds values, long inputSize) {
        on(NO_ROW, values);
        extra = Allowance.PER_UNIT_OF_CONSTANTS * inputSize;
        return this;
    }

    /** Counts a value that was built. If that is too much, the evaluation has failed. */
    boolean mayBuild(long size) {
        built += size;
        return built <= Allowance.BUILDING.base || isWithin(Allowance.BUILDING, built);
    }

    /** Counts work that is about to be done. If that is too much, the evaluation has failed. */
    boolean mayRead(long size) {
        read += size;
        return (read <= Allowance.READING.base || isWithin(Allowance.READING, read)) && mayBuild(0);
    }

    boolean isExhausted() {
        return extra != UNMEASURED
                && (built > Allowance.BUILDING.base + extra || read > Allowance.READING.base + extra);
    }

    private boolean isWithin(Allowance allowance, long used) {
        if (extra == UNMEASURED) {
            extra = Allowance.PER_UNIT_OF_CONSTANTS * binds.size();
            for (Object cell : row) {
                extra += Allowance.PER_UNIT_OF_ROW * Sizes.of(cell);
            }
        }
        if (used <= allowance.base + extra) {
            return true;
        }
        if (row == NO_ROW) {
            throw ErrorCode.LIMIT_EXCEEDED.exception(allowance.exceeded);
        }
        giveUp(new Doubt.Failure(allowance.exceeded));
        return false;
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
