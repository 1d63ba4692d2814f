package io.rowcast.internal.retain;

import io.rowcast.internal.operator.Bound;
import io.rowcast.internal.operator.Projection;
import io.rowcast.internal.type.Ordering;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One side of a join: its input's rows by the values that the join compares. Joins on the same values share it. */
public final class Index extends Node {
    /** Stands for values that equal no others. */
    static final Object WITH_NULL = new Object();

    final Buckets buckets;
    /** The round, by the values that it concerns. */
    Map<Object, Round> touched = new LinkedHashMap<>();

    private final Projection values;
    private final List<Ordering> equalities;
    private long pointers;

    private Index(Form form, List<Node> inputs, By by) {
        super(form, inputs);
        this.buckets = new Buckets(form);
        this.values = new Projection(by.values(), -1);
        this.equalities = by.equalities();
    }

    @Override
    void fill() {
        input().forEachRow(row -> take(row, 1));
    }

    @Override
    void advance() {
        forEachChange((row, sign) -> {
            Object bucket = take(row, sign);
            if (bucket != null) {
                touched.computeIfAbsent(bucket, first -> new Round()).side(sign).add(row);
            }
        });
    }

    @Override
    void forEachRow(Consumer<@Nullable Object[]> rows) {
        buckets.forEach((equal, bucket) -> bucket.forEach(rows));
    }

    @Override
    void endRound() {
        if (touched.size() > 2) {
            touched = new LinkedHashMap<>();
        }
        touched.clear();
    }

    /** Returns the row's bucket; null if it fails. */
    private @Nullable Object take(@Nullable Object[] row, int sign) {
        @Nullable Object[] cells = values.of(row);
        if (fails(cells, sign)) {
            return null;
        }
        Object bucket = Arrays.asList(cells).contains(null) ? WITH_NULL : EqualValues.of(cells, equalities);
        if (sign > 0) {
            buckets.add(bucket, row);
        } else {
            buckets.remove(bucket, row);
        }
        // Only a scan's rows are held by somebody else.
        pointers += input() instanceof Scan ? 0 : sign * Weights.ofPointers(row.length);
        pointers += values.columns() != null ? 0 : sign * Weights.ofCells(cells);
        held = buckets.bytes() + pointers;
        requireRoom();
        return bucket;
    }

    /** Each equality says how one of the values compares. */
    public record By(Bound values, List<Ordering> equalities) implements Operation {
        @Override
        public Node create(Form form, List<Node> inputs) {
            return new Index(form, inputs, this);
        }
    }
}
