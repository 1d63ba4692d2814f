package io.rowcast.spring.autoconfigure;

import io.rowcast.Caller;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * How the default CallerResolver makes a caller of a request's bearer token.
 *
 * @param role Database role that the bearer of any token reads as. Without one, tables with row security are refused.
 * @param settings For each database setting that policies read, the claim that gives its value. A list is joined with
 *     commas.
 */
@ConfigurationProperties("rowcast.security")
record SecurityProperties(
        @Nullable String role, @DefaultValue Map<String, String> settings) {

    SecurityProperties {
        settings = Map.copyOf(settings);
        settings.forEach((setting, claim) -> {
            if (claim.isBlank()) {
                throw new IllegalArgumentException("rowcast.security.settings." + setting + " must name a claim");
            }
        });
        requireCaller("role", role, Map.of());
        requireCaller("settings", null, settings);
    }

    private static void requireCaller(String property, @Nullable String role, Map<String, String> settings) {
        try {
            new Caller(role, settings);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("rowcast.security." + property + ": " + e.getMessage());
        }
    }
}
