package io.rowcast.spring.autoconfigure;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.rowcast.spring.internal.live.Hub;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;

/** Adds Rowcast's meters, if the application has Micrometer. */
@AutoConfiguration(after = RowcastSubscribersAutoConfiguration.class)
@ConditionalOnClass(MeterBinder.class)
@ConditionalOnBean(Hub.class)
public final class RowcastMetricsAutoConfiguration {

    @Bean
    MeterBinder rowcastMetrics(Hub hub) {
        return registry -> FunctionCounter.builder("rowcast.windows.late", hub, Hub::lateChanges)
                .description("Changes that were left out because their window had closed or expired")
                .register(registry);
    }
}
