package io.rowcast.engine;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The limits and the secret of a {@link SubscriptionEngine}. Immutable. */
public final class EngineSettings {

    private static final EngineSettings DEFAULTS = new EngineSettings(1000, 32L << 20, null, null);

    private final int batchSize;
    private final long stagingBytes;
    private final @Nullable Path spillDirectory;
    private final byte @Nullable [] keySecret;

    private EngineSettings(
            int batchSize, long stagingBytes, @Nullable Path spillDirectory, byte @Nullable [] keySecret) {
        this.batchSize = batchSize;
        this.stagingBytes = stagingBytes;
        this.spillDirectory = spillDirectory;
        this.keySecret = keySecret;
    }

    public static EngineSettings defaults() {
        return DEFAULTS;
    }

    /** The most changes in one batch. Default: 1,000. */
    public EngineSettings withBatchSize(int changes) {
        requirePositive(changes, "batch size");
        return new EngineSettings(changes, stagingBytes, spillDirectory, keySecret);
    }

    /** About how much heap a transaction's staged effects may take before they spill to disk. Default: 32 MiB. */
    public EngineSettings withStagingBytes(long bytes) {
        requirePositive(bytes, "staging size");
        return new EngineSettings(batchSize, bytes, spillDirectory, keySecret);
    }

    /** Where they spill. Default: the JVM's temporary folder. */
    public EngineSettings withSpillDirectory(Path directory) {
        return new EngineSettings(batchSize, stagingBytes, directory, keySecret);
    }

    /**
     * The secret from which opaque keys are derived, so that they reveal no hidden column. Engines with the same secret
     * give a row the same key. Default: a random one for each engine.
     */
    public EngineSettings withKeySecret(byte[] secret) {
        requirePositive(secret.length, "key secret's length");
        return new EngineSettings(batchSize, stagingBytes, spillDirectory, secret.clone());
    }

    int batchSize() {
        return batchSize;
    }

    long stagingBytes() {
        return stagingBytes;
    }

    Path spillDirectory() {
        return spillDirectory == null ? Path.of(System.getProperty("java.io.tmpdir")) : spillDirectory;
    }

    byte @Nullable [] keySecret() {
        return keySecret;
    }

    private static void requirePositive(long value, String name) {
        if (value <= 0) {
            throw new IllegalArgumentException("The " + name + " must be positive, but is " + value);
        }
    }
}
