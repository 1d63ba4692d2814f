package io.rowcast.spring.internal.capture;

import io.rowcast.spring.internal.setup.SetupSettings;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the application's properties say about capture.
 *
 * @param name of the slot and the publication; null for the default
 * @param tables watched beside those that subscriptions read, named as in SQL
 */
public record CaptureSettings(
        @Nullable String name, List<String> tables, SetupSettings setup, Duration shutdownTimeout) {}
