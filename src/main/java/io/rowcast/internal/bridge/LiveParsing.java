package io.rowcast.internal.bridge;

import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Gives a {@link LiveSchema} to the parsers, whose settings have no public method for that. */
public final class LiveParsing {

    private static volatile @Nullable BiFunction<Object, LiveSchema, Object> attach;

    private LiveParsing() {}

    /** Called by the settings' class as it is loaded, since this package cannot name it. */
    public static void attachWith(BiFunction<Object, LiveSchema, Object> function) {
        attach = function;
    }

    /** Parser settings that have the schema say which table a relation is, in place of the catalog's names and partitions. */
    public static <S> S following(Class<S> type, S settings, LiveSchema schema) {
        return type.cast(Objects.requireNonNull(attach).apply(settings, schema));
    }
}
