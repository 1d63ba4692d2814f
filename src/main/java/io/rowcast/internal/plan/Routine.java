package io.rowcast.internal.plan;

import io.rowcast.internal.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One overload of a function, operator or cast. It is deterministic, and throws {@link EvaluationException} where the
 * database would raise. Two routines with the same name and types are the same, so the name must tell apart bodies
 * that differ, such as {@code lower} under two collations.
 */
public record Routine(String name, List<SqlType> parameters, SqlType result, Body body, Cost cost) {

    public Routine {
        parameters = List.copyOf(parameters);
    }

    /** A routine that goes through each argument once. */
    public Routine(String name, List<SqlType> parameters, SqlType result, Body body) {
        this(name, parameters, result, body, arguments -> 0);
    }

    /** The work of a call beyond going through each argument once, in the units of {@code Sizes}. */
    @FunctionalInterface
    public interface Cost {
        long of(@Nullable Object[] arguments);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Routine that
                && name.equals(that.name)
                && parameters.equals(that.parameters)
                && result.equals(that.result);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    /** The implementation. Except for {@link NullAware}, a NULL argument gives NULL without a call. */
    public sealed interface Body permits OnWord, OnWords, OnValues, NullAware {}

    /** From one word to a word, unboxed. */
    @FunctionalInterface
    public non-sealed interface OnWord extends Body {
        long apply(long operand);
    }

    /** From two words to a word, unboxed. */
    @FunctionalInterface
    public non-sealed interface OnWords extends Body {
        long apply(long left, long right);
    }

    /** On boxed values. The array is reused, so do not keep it. */
    @FunctionalInterface
    public non-sealed interface OnValues extends Body {
        @Nullable
        Object apply(Object[] arguments);
    }

    /** On boxed values and NULLs. The array is reused, so do not keep it. */
    @FunctionalInterface
    public non-sealed interface NullAware extends Body {
        @Nullable
        Object apply(@Nullable Object[] arguments);
    }
}
