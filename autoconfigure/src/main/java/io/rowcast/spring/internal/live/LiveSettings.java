package io.rowcast.spring.internal.live;

import io.rowcast.engine.EngineSettings;
import io.rowcast.spring.internal.durable.DurableSettings;
import io.rowcast.spring.internal.read.ReadSettings;
import io.rowcast.spring.internal.setup.SetupSettings;
import io.rowcast.spring.internal.store.database.StoreSettings;
import java.util.List;
import java.util.Set;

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
