package io.rowcast.cdc;

import io.rowcast.engine.Table;
import io.rowcast.internal.bridge.LiveParsing;
import io.rowcast.internal.bridge.LiveSchema;
import io.rowcast.internal.error.ErrorCode;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A parser's limits, and what it cannot learn from its stream. Immutable. */
public final class ParserSettings {

    private static final int DEEPEST = 500;

    static {
        LiveParsing.attachWith(
                (settings, schema) -> ((ParserSettings) settings).with(copy -> copy.liveSchema = schema));
    }

    private int messageBytes = 64 << 20;
    private int nesting = 64;
    private int values = 1_000_000;
    private @Nullable Set<Table> tables;
    private @Nullable LiveSchema liveSchema;
    private Map<String, String> options = Map.of();

    private ParserSettings() {}

    /** All tables, no options, and the limits that each method states. */
    public static ParserSettings defaults() {
        return new ParserSettings();
    }

    /** The largest message. The default is 64 MiB. */
    public ParserSettings withMessageBytes(int bytes) {
        requireWithin(bytes, Integer.MAX_VALUE, "a message's size");
        return with(copy -> copy.messageBytes = bytes);
    }

    /** How deep a message's JSON may be nested, up to 500. The default is 64. A JSON cell is a string, and does not count. */
    public ParserSettings withNesting(int levels) {
        requireWithin(levels, DEEPEST, "nesting");
        return with(copy -> copy.nesting = levels);
    }

    /** The most JSON values of one row change, which bounds the heap that it takes. The default is 1,000,000. */
    public ParserSettings withValues(int count) {
        requireWithin(count, Integer.MAX_VALUE, "values");
        return with(copy -> copy.values = count);
    }

    /** Gives changes of these tables only, and not of all in the catalog. A partitioned table gets its partitions'. */
    public ParserSettings withTables(Collection<Table> wanted) {
        return with(copy -> copy.tables = Set.copyOf(wanted));
    }

    /**
     * States a setting of the producer under its own name, such as Debezium's {@code decimal.handling.mode} or PostgreSQL's
     * {@code DateStyle}. A parser refuses one that it does not know.
     */
    public ParserSettings withOption(String name, String value) {
        Map<String, String> all = new HashMap<>(options);
        all.put(name, value);
        return with(copy -> copy.options = Map.copyOf(all));
    }

    /** The largest message, for whatever cuts a stream into messages. */
    public int messageBytes() {
        return messageBytes;
    }

    int nesting() {
        return nesting;
    }

    int values() {
        return values;
    }

    @Nullable
    LiveSchema liveSchema() {
        return liveSchema;
    }

    boolean wants(Table table) {
        return tables == null || tables.contains(table);
    }

    @Nullable
    String option(String name) {
        return options.get(name);
    }

    /** The option's value, which must be one of these; null if it is not set. */
    @Nullable
    String choice(String name, String... choices) {
        String value = options.get(name);
        if (value != null && !List.of(choices).contains(value)) {
            throw ErrorCode.INVALID_OPTION.exception(
                    name + " cannot be '" + value + "'. Use one of " + String.join(", ", choices));
        }
        return value;
    }

    void requireOnly(String format, List<String> known) {
        for (String name : options.keySet()) {
            if (!known.contains(name)) {
                throw ErrorCode.INVALID_OPTION.exception(format + " has no option '" + name + "'. It has "
                        + (known.isEmpty() ? "none" : String.join(", ", known)));
            }
        }
    }

    private ParserSettings with(Consumer<ParserSettings> change) {
        ParserSettings copy = new ParserSettings();
        copy.messageBytes = messageBytes;
        copy.nesting = nesting;
        copy.values = values;
        copy.tables = tables;
        copy.liveSchema = liveSchema;
        copy.options = options;
        change.accept(copy);
        return copy;
    }

    private static void requireWithin(int limit, int highest, String subject) {
        if (limit < 1 || limit > highest) {
            throw ErrorCode.INVALID_OPTION.exception(
                    "the limit on " + subject + " must be from 1 to " + highest + ", but is " + limit);
        }
    }
}
