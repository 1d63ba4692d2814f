package io.rowcast.spring.internal.durable;

import io.rowcast.spring.internal.delivery.DeliverySettings;
import java.nio.file.Path;

/**
 * The limits of durable subscriptions.
 *
 * @param quotaBytes how much the store keeps for one of them
 * @param spillDirectory for what waits to be stored and does not fit the heap
 */
public record DurableSettings(long quotaBytes, Path spillDirectory, DeliverySettings delivery) {}
