package io.rowcast.spring.internal.definition;

import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All that a {@code LiveQuery} says.
 *
 * @param rowType null for what the query selects
 * @param mapper applied to each value of the row type
 * @param id null for one that is made up
 * @param durability null for one that is session-bound
 */
public record Definition(
        QueryForm form,
        @Nullable Class<?> rowType,
        @Nullable Function<@Nullable Object, @Nullable Object> mapper,
        @Nullable String id,
        Options options,
        @Nullable Durability durability) {

    private static volatile @Nullable Function<Object, Definition> reader;

    /** How {@code LiveQuery} shares its state without a public method, and without this package knowing it. */
    public static void readWith(Function<Object, Definition> liveQueryReader) {
        reader = liveQueryReader;
    }

    public static Definition of(Object liveQuery) {
        Objects.requireNonNull(liveQuery, "query");
        return Objects.requireNonNull(reader).apply(liveQuery);
    }

    public Definition with(QueryForm newForm) {
        return new Definition(newForm, rowType, mapper, id, options, durability);
    }

    public Definition with(Options newOptions) {
        return new Definition(form, rowType, mapper, id, newOptions, durability);
    }

    public Definition with(Durability newDurability) {
        return new Definition(form, rowType, mapper, id, options, newDurability);
    }

    public Definition withId(String newId) {
        return new Definition(form, rowType, mapper, newId, options, durability);
    }

    public Definition withRowType(Class<?> type) {
        return new Definition(form, type, mapper, id, options, durability);
    }

    public Definition thenMap(Function<@Nullable Object, @Nullable Object> next) {
        return new Definition(form, rowType, mapper == null ? next : mapper.andThen(next), id, options, durability);
    }
}
