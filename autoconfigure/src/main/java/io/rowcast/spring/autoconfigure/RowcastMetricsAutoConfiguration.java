package io.rowcast.spring.autoconfigure;

import io.micrometer.core.instrument.binder.MeterBinder;
import io.rowcast.spring.internal.capture.CaptureLifecycle;
import io.rowcast.spring.internal.delivery.Telemetry;
import io.rowcast.spring.internal.live.Hub;
import io.rowcast.spring.internal.operations.Probes;
import io.rowcast.spring.internal.operations.RowcastMeters;
import io.rowcast.spring.internal.source.Cluster;
import org.springframework.beans.factory.ObjectProvider;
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
    RowcastMeters rowcastMetrics(
            Hub hub,
            Telemetry telemetry,
            ObjectProvider<CaptureLifecycle> capture,
            ObjectProvider<Cluster> cluster,
            ObjectProvider<Probes> probes) {
        return new RowcastMeters(
                hub, telemetry, capture.getIfAvailable(), cluster.getIfAvailable(), probes.getIfAvailable());
    }
}
