package io.rowcast.spring.internal.capture;

import io.rowcast.spring.internal.setup.SetupSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the application's properties say about capture.
 *
 * @param name of the slot and the publication; null for the default
 * @param tables watched beside those that subscriptions read, named as in SQL
 * @param views the text of each virtual table, by name
 */
public record CaptureSettings(
        @Nullable String name,
        List<String> tables,
        Map<String, String> views,
        SetupSettings setup,
        Duration shutdownTimeout) {}
