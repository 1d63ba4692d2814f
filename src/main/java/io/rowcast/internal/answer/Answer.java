package io.rowcast.internal.answer;

import io.rowcast.RowcastException;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.result.RowKey;
import io.rowcast.internal.stage.Effect;
import io.rowcast.internal.stage.EffectSink;
import io.rowcast.internal.stage.HeapEstimate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** All the rows that one read of a query gave. Immutable once it is built; closing it gives its room back. */
public final class Answer implements AutoCloseable {
    private final Map<RowKey, @Nullable Object[]> rows = new LinkedHashMap<>();
    private final AnswerLimits limits;
    private long bytes;

    /** Empty, for rows that were stored. */
    public Answer(AnswerLimits limits) {
        this.limits = limits;
    }

    @Override
    public void close() {
        limits.total().giveBack(bytes);
        bytes = 0;
    }

    /** By key. Not to be changed. */
    public Map<RowKey, @Nullable Object[]> rows() {
        return rows;
    }

    /**
     * Takes a row while it is being built.
     *
     * @throws RowcastException if it is past a limit
     */
    public void put(RowKey key, @Nullable Object[] row) {
        long size = HeapEstimate.ofRow(row);
        if (rows.size() == limits.rows()) {
            throw tooLarge("the result has more than " + limits.rows() + " rows");
        }
        if (bytes + size > limits.bytes()) {
            throw tooLarge("the result takes more than " + limits.bytes() + " bytes");
        }
        if (!limits.total().tryTake(size)) {
            throw tooLarge("the results of all queries take more than "
                    + limits.total().limit() + " bytes");
        }
        bytes += size;
        if (rows.put(key, row) != null) {
            throw ErrorCode.INVALID_VALUE.exception("two rows of the result have the same key");
        }
    }

    private static RowcastException tooLarge(String what) {
        return ErrorCode.LIMIT_EXCEEDED.exception(what + ", which is the limit for tier REREAD");
    }

    /** Compares each row with the last answer as it arrives, so that little is left for the engine's thread. */
    public static final class Builder {
        private final AnswerShape form;
        private final ResultShape shape;
        private final Answer answer;
        private final Map<RowKey, @Nullable Object[]> lastRows;
        private final boolean compares;
        private final Map<RowKey, Integer> copies = new HashMap<>();
        private final List<Effect> arrivals = new ArrayList<>();
        private int staying;

        public Builder(AnswerShape form, AnswerLimits limits, @Nullable Answer last) {
            this.form = form;
            this.shape = form.shape();
            this.answer = new Answer(limits);
            this.lastRows = last == null ? Map.of() : last.rows;
            this.compares = last != null;
        }

        /**
         * Takes the database's text for a row, and returns the row.
         *
         * @throws RowcastException if it is malformed, or the answer is past a limit
         */
        public @Nullable Object[] add(@Nullable String[] texts) {
            @Nullable Object[] row = form.read().parse(texts);
            if (form.countsCopies()) {
                row = Arrays.copyOf(row, row.length + 1);
                row[row.length - 1] = copies.merge(shape.keyOf(row), 1, Integer::sum);
            }
            RowKey key = shape.keyOf(row);
            @Nullable Object[] before = lastRows.get(key);
            Effect effect = compares ? Effect.between(shape, before, row) : null;
            if (before != null) {
                staying++;
                if (effect == null) {
                    row = before;
                    key = shape.keyOf(before);
                }
            }
            answer.put(key, row);
            if (effect != null) {
                arrivals.add(effect);
            }
            return row;
        }

        /** The rows so far. The caller closes it. */
        public Answer answer() {
            return answer;
        }

        /** What turns the last answer into this one: the rows that left, then the others in the database's order. */
        public void differences(EffectSink sink) {
            if (staying < lastRows.size()) {
                lastRows.forEach((key, row) -> {
                    if (!answer.rows.containsKey(key)) {
                        sink.take(Objects.requireNonNull(Effect.between(shape, row, null)));
                    }
                });
            }
            arrivals.forEach(sink::take);
            sink.end();
        }
    }
}
