package io.rowcast.benchmarks.workload;

import java.util.Arrays;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One subscription: a shape and its constants. */
public final class Filter {

    private final Shape shape;
    private final int[] constants;

    Filter(Shape shape, int... constants) {
        this.shape = shape;
        this.constants = constants;
    }

    public Shape shape() {
        return shape;
    }

    /** The constants as values, newly made, so that an engine that keeps them is charged for them. */
    public @Nullable Object[] binds() {
        @Nullable Object[] binds = new @Nullable Object[constants.length];
        for (int i = 0; i < binds.length; i++) {
            binds[i] = shape.constantFields().get(i).value(constants[i]);
        }
        return binds;
    }

    /** The condition as a lambda over an event's slots. */
    public Predicate<int[]> test() {
        return shape.test(constants);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Filter that && shape.equals(that.shape) && Arrays.equals(constants, that.constants);
    }

    @Override
    public int hashCode() {
        return 31 * shape.hashCode() + Arrays.hashCode(constants);
    }
}
