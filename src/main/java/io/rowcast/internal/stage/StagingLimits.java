package io.rowcast.internal.stage;

import java.nio.file.Path;

/**
 * When and where a transaction spills.
 *
 * @param bytes about how much heap its staged effects may take
 */
public record StagingLimits(long bytes, Path directory) {}
