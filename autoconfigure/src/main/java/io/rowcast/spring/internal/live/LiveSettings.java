package io.rowcast.spring.internal.live;

import io.rowcast.spring.internal.durable.DurableSettings;
import io.rowcast.engine.EngineSettings;
import java.util.List;
import io.rowcast.spring.internal.read.ReadSettings;
import java.util.Set;
import io.rowcast.spring.internal.setup.SetupSettings;
import io.rowcast.spring.internal.store.StoreSettings;

/**
 * What the application's properties say about all that follows the source.
 *
 * @param tables those that are watched beside what declared subscriptions read
 */
public record LiveSettings(
        EngineSettings engine,
        DurableSettings durable,
        ReadSettings reads,
        StoreSettings store,
        SetupSettings setup,
        Set<String> views,
        List<String> tables) {}
