package io.rowcast.spring.autoconfigure;

import io.rowcast.spring.internal.capture.CaptureLifecycle;
import io.rowcast.spring.internal.live.Hub;
import io.rowcast.spring.internal.operations.Probes;
import io.rowcast.spring.internal.operations.RowcastHealthIndicator;
import io.rowcast.spring.internal.source.Cluster;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;

/** Adds {@code rowcast} to the application's health, if it has Actuator. */
@AutoConfiguration(after = RowcastAutoConfiguration.class)
@ConditionalOnClass(HealthIndicator.class)
@ConditionalOnBean(CaptureLifecycle.class)
@ConditionalOnEnabledHealthIndicator("rowcast")
public final class RowcastHealthAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean(name = "rowcastHealthIndicator")
    HealthIndicator rowcastHealthIndicator(
            CaptureLifecycle capture, Cluster cluster, ObjectProvider<Hub> hubs, ObjectProvider<Probes> probes) {
        return new RowcastHealthIndicator(capture, cluster, hubs.getIfAvailable(), probes.getIfAvailable());
    }
}
