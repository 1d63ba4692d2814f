package io.rowcast.benchmarks.workload;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A column of {@code orders}. An event is an int for each slot, and a field turns its slot's int into a value. That
 * keeps order wherever a range is asked for, so a subscription matches the same events whichever field it uses.
 */
public enum Field {
    ID(0, "bigint primary key", Long::valueOf),
    USER_ID(1, "bigint", Long::valueOf),
    TENANT_ID(2, "bigint", Long::valueOf),
    STATUS(3, "text", labels("s", 8)),
    REGION(4, "text", labels("r", 32)),
    AMOUNT(5, "bigint", Long::valueOf),
    PRIORITY(6, "integer", Integer::valueOf),
    /** NULL for 0. */
    NOTE(7, "text", value -> value == 0 ? null : "note"),
    USER_UUID(1, "uuid", Field::uuid),
    TENANT_UUID(2, "uuid", Field::uuid),
    CREATED_AT(5, "timestamptz", value -> Instant.ofEpochSecond(1_700_000_000L + value)),
    PRICE(5, "numeric(12, 2)", value -> BigDecimal.valueOf(value, 2)),
    CODE(5, "text", value -> "c" + Integer.toString(100_000_000 + value).substring(1));

    private final int slot;
    private final String sqlType;

    @SuppressWarnings("ImmutableEnumChecker") // Each is a pure function.
    private final IntFunction<@Nullable Object> values;

    Field(int slot, String sqlType, IntFunction<@Nullable Object> values) {
        this.slot = slot;
        this.sqlType = sqlType;
        this.values = values;
    }

    public int slot() {
        return slot;
    }

    public String column() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String sqlType() {
        return sqlType;
    }

    public @Nullable Object value(int number) {
        return values.apply(number);
    }

    private static IntFunction<@Nullable Object> labels(String prefix, int count) {
        List<String> labels =
                IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
        return labels::get;
    }

    private static UUID uuid(int value) {
        SplittableRandom bits = new SplittableRandom(value);
        return new UUID(bits.nextLong(), bits.nextLong());
    }
}
