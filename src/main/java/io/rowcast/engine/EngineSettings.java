package io.rowcast.engine;

import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The limits and the secret of a {@link SubscriptionEngine}, and what its source leaves out. Immutable. */
public final class EngineSettings {
    private static final EngineSettings DEFAULTS = new EngineSettings();

    private int batchSize = 1000;
    private long stagingBytes = 32L << 20;
    private long queueHeapBytes = 32L << 20;
    private long queueDiskBytes = 16L << 30;
    private int rereadRows = 100_000;
    private long rereadBytes = 64L << 20;
    private long rereadTotalBytes = Runtime.getRuntime().maxMemory() / 4;
    private int groupLimit = 1_000_000;
    private long groupTotalBytes = Runtime.getRuntime().maxMemory() / 4;
    private long retainedBytes = 256L << 20;
    private long retainedTotalBytes = Runtime.getRuntime().maxMemory() / 4;
    private @Nullable Path spillDirectory;
    private byte @Nullable [] keySecret;
    private boolean generatedColumns = true;
    private boolean nonFiniteNumbers = true;
    private Set<Table> partialOldRows = Set.of();
    private BiFunction<Table, List<Column>, String> versions = (table, columns) -> "";

    private EngineSettings() {}

    /** The defaults that each method states. */
    public static EngineSettings defaults() {
        return DEFAULTS;
    }

    /** The most changes in one batch. Default: 1,000. */
    public EngineSettings withBatchSize(int changes) {
        requirePositive(changes, "batch size");
        return with(copy -> copy.batchSize = changes);
    }

    /** About how much heap a transaction's staged effects may take before they spill to disk. Default: 32 MiB. */
    public EngineSettings withStagingBytes(long bytes) {
        requirePositive(bytes, "staging size");
        return with(copy -> copy.stagingBytes = bytes);
    }

    /** The room for all snapshots, held changes and backlogs together. Default: 32 MiB of heap, then 16 GiB of disk. */
    public EngineSettings withQueueBytes(long heap, long disk) {
        requirePositive(heap, "queues' heap");
        requirePositive(disk, "queues' disk space");
        return with(copy -> {
            copy.queueHeapBytes = heap;
            copy.queueDiskBytes = disk;
        });
    }

    /** The largest answer of a REREAD query, which is kept on the heap. Default: 100,000 rows and 64 MiB. */
    public EngineSettings withRereadLimit(int rows, long bytes) {
        requirePositive(rows, "re-read's row limit");
        requirePositive(bytes, "re-read's size limit");
        return with(copy -> {
            copy.rereadRows = rows;
            copy.rereadBytes = bytes;
        });
    }

    /** The room for the answers of all REREAD queries together. Default: a quarter of the heap. */
    public EngineSettings withRereadTotalBytes(long bytes) {
        requirePositive(bytes, "room for re-reads");
        return with(copy -> copy.rereadTotalBytes = bytes);
    }

    /** The most groups that one query may have, and rows that it may hold for its windows. Default: 1,000,000. */
    public EngineSettings withGroupLimit(int groups) {
        requirePositive(groups, "group limit");
        return with(copy -> copy.groupLimit = groups);
    }

    /** The room for the groups of all queries together. Default: a quarter of the heap. */
    public EngineSettings withGroupTotalBytes(long bytes) {
        requirePositive(bytes, "room for groups");
        return with(copy -> copy.groupTotalBytes = bytes);
    }

    /** The quota of each subscription of tier RETAIN, unless its request has its own. Default: 256 MiB. */
    public EngineSettings withRetainedBytes(long bytes) {
        requirePositive(bytes, "quota of retained rows");
        return with(copy -> copy.retainedBytes = bytes);
    }

    /** The room for all retained rows together, in which a shared row counts once. Default: a quarter of the heap. */
    public EngineSettings withRetainedTotalBytes(long bytes) {
        requirePositive(bytes, "room for retained rows");
        return with(copy -> copy.retainedTotalBytes = bytes);
    }

    /** Where transactions and queues spill. Default: the JVM's temporary folder. */
    public EngineSettings withSpillDirectory(Path directory) {
        return with(copy -> copy.spillDirectory = directory);
    }

    /**
     * The secret from which opaque keys are derived, so that they reveal no hidden column. Engines with the same secret
     * give a row the same key. Default: a random one for each engine.
     */
    public EngineSettings withKeySecret(byte[] secret) {
        requirePositive(secret.length, "key secret's length");
        return with(copy -> copy.keySecret = secret.clone());
    }

    /** Says that the source leaves generated columns out. A query on one that the engine cannot compute needs REREAD. */
    public EngineSettings withoutGeneratedColumns() {
        return with(copy -> copy.generatedColumns = false);
    }

    /**
     * Says that the source writes NaN and the infinities as it does NULL, so that each NULL of a decimal or floating-point
     * column comes as missing. A query that reads such a column is of tier RETAIN, unless the column is NOT NULL.
     */
    public EngineSettings withoutNonFiniteNumbers() {
        return with(copy -> copy.nonFiniteNumbers = false);
    }

    /** Says that the source sends only the key of these tables' old rows. A query on one of them is of tier RETAIN. */
    public EngineSettings withPartialOldRows(Collection<Table> tables) {
        return with(copy -> copy.partialOldRows = Set.copyOf(tables));
    }

    /**
     * Gives a text for some columns of a table that changes whenever DDL has changed their values without logging that. State
     * that was kept under another text is not used.
     */
    EngineSettings withVersions(BiFunction<Table, List<Column>, String> ofColumns) {
        return with(copy -> copy.versions = ofColumns);
    }

    BiFunction<Table, List<Column>, String> versions() {
        return versions;
    }

    int batchSize() {
        return batchSize;
    }

    long stagingBytes() {
        return stagingBytes;
    }

    long queueHeapBytes() {
        return queueHeapBytes;
    }

    long queueDiskBytes() {
        return queueDiskBytes;
    }

    int rereadRows() {
        return rereadRows;
    }

    long rereadBytes() {
        return rereadBytes;
    }

    long rereadTotalBytes() {
        return rereadTotalBytes;
    }

    int groupLimit() {
        return groupLimit;
    }

    long groupTotalBytes() {
        return groupTotalBytes;
    }

    long retainedBytes() {
        return retainedBytes;
    }

    long retainedTotalBytes() {
        return retainedTotalBytes;
    }

    Path spillDirectory() {
        return spillDirectory == null ? Path.of(System.getProperty("java.io.tmpdir")) : spillDirectory;
    }

    byte @Nullable [] keySecret() {
        return keySecret;
    }

    boolean generatedColumns() {
        return generatedColumns;
    }

    boolean nonFiniteNumbers() {
        return nonFiniteNumbers;
    }

    Set<Table> partialOldRows() {
        return partialOldRows;
    }

    private EngineSettings with(Consumer<EngineSettings> change) {
        EngineSettings copy = new EngineSettings();
        copy.batchSize = batchSize;
        copy.stagingBytes = stagingBytes;
        copy.queueHeapBytes = queueHeapBytes;
        copy.queueDiskBytes = queueDiskBytes;
        copy.rereadRows = rereadRows;
        copy.rereadBytes = rereadBytes;
        copy.rereadTotalBytes = rereadTotalBytes;
        copy.groupLimit = groupLimit;
        copy.groupTotalBytes = groupTotalBytes;
        copy.retainedBytes = retainedBytes;
        copy.retainedTotalBytes = retainedTotalBytes;
        copy.spillDirectory = spillDirectory;
        copy.keySecret = keySecret;
        copy.generatedColumns = generatedColumns;
        copy.nonFiniteNumbers = nonFiniteNumbers;
        copy.partialOldRows = partialOldRows;
        copy.versions = versions;
        change.accept(copy);
        return copy;
    }

    private static void requirePositive(long value, String name) {
        if (value <= 0) {
            throw new IllegalArgumentException("The " + name + " must be positive, but is " + value);
        }
    }
}
