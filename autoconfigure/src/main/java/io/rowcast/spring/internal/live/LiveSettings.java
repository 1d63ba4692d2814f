package io.rowcast.spring.internal.live;

import io.rowcast.engine.EngineSettings;
import io.rowcast.spring.internal.delivery.DeliverySettings;
import io.rowcast.spring.internal.read.ReadSettings;
import java.util.Set;

/** What the application's properties say about all that follows the source. */
public record LiveSettings(EngineSettings engine, DeliverySettings delivery, ReadSettings reads, Set<String> views) {}
