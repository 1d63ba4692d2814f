package io.rowcast.spring.internal.definition;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;

/**
 * What the passing of time does to a subscription's windows.
 *
 * @param retention how long past its end a window is kept; null for ever
 * @param closeAfter how long past its end a window is emitted, once; null for on every change
 */
public record Eviction(
        @Nullable Duration retention, @Nullable Duration closeAfter) {
    public static final Eviction NONE = new Eviction(null, null);

    private static final Duration LONGEST = Duration.ofDays(36_500);

    /**
     * Reads a duration as Spring Boot's properties write it.
     *
     * @param option how the user knows it, for the message of the {@link IllegalArgumentException}
     */
    public static Duration parse(String option, String text) {
        Duration parsed;
        try {
            parsed = DurationStyle.detectAndParse(text.strip());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(option + " must be a duration such as 30s, 2h, 7d or PT1H30M", e);
        }
        return check(option, parsed);
    }

    public static Duration check(String option, Duration duration) {
        if (duration.isNegative() || duration.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException(option + " must be between 0s and 36500d, but is " + duration);
        }
        return duration;
    }

    public Eviction withRetention(Duration newRetention) {
        return new Eviction(newRetention, closeAfter);
    }

    public Eviction withCloseAfter(Duration grace) {
        return new Eviction(retention, grace);
    }

    public boolean needsTime() {
        return retention != null || closeAfter != null;
    }
}
