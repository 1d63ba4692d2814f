package io.rowcast.spring.internal.durable;

import io.rowcast.Tier;
import org.jspecify.annotations.Nullable;

/** How the engine serves a subscription. */
public record Serving(Tier tier, @Nullable String reason, boolean isRuleFolded) {}
