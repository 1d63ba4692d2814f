package io.rowcast.spring.internal.source.triggers;

import java.time.Duration;

/**
 * What the application's properties say about capture by triggers.
 *
 * @param pollInterval the longest pause between two looks at the change table
 * @param storeElsewhere whether the store is in another database, which must never be ahead of this one after a crash
 */
public record TriggerSettings(Duration pollInterval, boolean storeElsewhere) {}
