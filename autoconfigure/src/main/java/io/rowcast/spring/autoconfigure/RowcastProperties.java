package io.rowcast.spring.autoconfigure;

import io.rowcast.spring.internal.setup.SetupSettings;
import io.rowcast.spring.internal.setup.SlotReader;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * Settings of change capture.
 *
 * @param enabled Whether Rowcast runs. When false, it neither touches the database nor calls a listener.
 * @param shutdownTimeout Longest time that a shutdown takes. Listeners may use most of it to finish their work.
 * @param source Where changes come from.
 * @param views Virtual tables that any subscription may read: for each name, a query without placeholders. Nothing is
 *     created in the database.
 * @param groups How much aggregates and windows may keep.
 * @param retained How many rows joins, top-N lists and the other retained results may keep.
 */
@ConfigurationProperties("rowcast")
record RowcastProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue("10s") Duration shutdownTimeout,
        @DefaultValue Source source,
        @DefaultValue Map<String, String> views,
        @DefaultValue Groups groups,
        @DefaultValue Retained retained) {

    RowcastProperties {
        requireInRange("rowcast.shutdown-timeout", shutdownTimeout);
        views = Collections.unmodifiableMap(new LinkedHashMap<>(views));
    }

    private static void requirePositive(String property, @Nullable DataSize size) {
        if (size != null && size.toBytes() <= 0) {
            throw new IllegalArgumentException(property + " must be positive, but is " + size);
        }
    }

    static void requireInRange(String property, Duration timeout) {
        // PostgreSQL takes whole milliseconds, and reads 0 as "wait for ever".
        if (timeout.compareTo(Duration.ofMillis(1)) < 0 || timeout.compareTo(Duration.ofDays(1)) > 0) {
            throw new IllegalArgumentException(property + " must be between 1ms and 1d, but is " + timeout);
        }
    }

    /**
     * How much aggregates and windows may keep.
     *
     * @param maxPerQuery Most groups of one query.
     * @param maxTotalSize Most heap for the groups of all queries. By default a quarter of the heap.
     */
    record Groups(
            @DefaultValue("1000000") int maxPerQuery,
            @Nullable DataSize maxTotalSize) {

        Groups {
            if (maxPerQuery <= 0) {
                throw new IllegalArgumentException(
                        "rowcast.groups.max-per-query must be positive, but is " + maxPerQuery);
            }
            requirePositive("rowcast.groups.max-total-size", maxTotalSize);
        }
    }

    /**
     * How many rows joins, top-N lists and the other retained results may keep.
     *
     * @param maxSize Most heap for the rows of one subscription, in which those that it shares count in full. Past that it is
     *     re-read, if it allows that, and otherwise fails.
     * @param maxTotalSize Most heap for the rows of all subscriptions, in which a shared row counts once. By default a quarter
     *     of the heap.
     */
    record Retained(
            @DefaultValue("256MB") DataSize maxSize,
            @Nullable DataSize maxTotalSize) {

        Retained {
            requirePositive("rowcast.retained.max-size", maxSize);
            requirePositive("rowcast.retained.max-total-size", maxTotalSize);
        }
    }

    /**
     * Where changes come from.
     *
     * @param type How changes are captured.
     * @param name Name of the replication slot and of the publication: up to 63 lower-case letters, digits and
     *     underscores. By default it is made from the names of the application and the database.
     * @param tables Tables to watch beside those that declared subscriptions read, named as in SQL.
     * @param setup Whether Rowcast prepares the database, or only checks that it has been prepared.
     * @param lockTimeout Longest time that one set-up statement waits for a lock on a table, and so holds up others.
     * @param setupTimeout How long a start keeps trying while open transactions or another instance are in its way.
     * @param pollInterval On H2 and SQLite, the longest pause between two looks at the change table.
     */
    record Source(
            @DefaultValue("auto") Type type,
            @Nullable String name,
            @DefaultValue List<String> tables,
            @DefaultValue("auto") Setup setup,
            @DefaultValue("500ms") Duration lockTimeout,
            @DefaultValue("30s") Duration setupTimeout,
            @DefaultValue("100ms") Duration pollInterval) {

        Source {
            if (name != null && !name.matches("[a-z0-9_]{1,63}")) {
                throw new IllegalArgumentException("rowcast.source.name must be 1 to 63 lower-case letters, digits and"
                        + " underscores, as PostgreSQL asks of a replication slot, but is '" + name + "'");
            }
            tables = List.copyOf(tables);
            requireInRange("rowcast.source.lock-timeout", lockTimeout);
            requireInRange("rowcast.source.setup-timeout", setupTimeout);
            requireInRange("rowcast.source.poll-interval", pollInterval);
        }

        SetupSettings settings() {
            SlotReader reader = switch (type) {
                case PGOUTPUT -> SlotReader.PGOUTPUT;
                case WAL2JSON -> SlotReader.WAL2JSON;
                default -> SlotReader.DEBEZIUM;
            };
            return new SetupSettings(setup == Setup.VERIFY, lockTimeout, setupTimeout, reader);
        }

        /** How changes are captured. */
        enum Type {
            /** The usual way for the database: embedded Debezium for PostgreSQL, and triggers for H2 and SQLite. */
            AUTO,
            /** PostgreSQL's built-in plugin, read by the JDBC driver. It uses the same slot as Debezium. */
            PGOUTPUT,
            /** PostgreSQL's wal2json plugin, read by the JDBC driver. */
            WAL2JSON,
            /** Topics that a connector already writes. Every query is re-read. */
            KAFKA
        }

        /** Who prepares the database. */
        enum Setup {
            /** Rowcast sets the replica identity of the watched tables and publishes them. */
            AUTO,
            /** Rowcast creates only the slot, and prints the SQL for whatever else is missing. */
            VERIFY
        }
    }
}
