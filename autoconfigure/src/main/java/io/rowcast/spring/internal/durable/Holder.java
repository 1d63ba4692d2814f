package io.rowcast.spring.internal.durable;

import org.jspecify.annotations.Nullable;

/** Another instance that delivers a subscription, or stands by to, and what holds it up. */
public record Holder(long instance, @Nullable Fault failure) {}
