package io.rowcast.spring.autoconfigure;

import io.rowcast.spring.internal.capture.CaptureHealthIndicator;
import io.rowcast.spring.internal.capture.CaptureLifecycle;
import io.rowcast.spring.internal.live.Hub;
import java.util.Map;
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
    HealthIndicator rowcastHealthIndicator(CaptureLifecycle capture, ObjectProvider<Hub> hubs) {
        Hub hub = hubs.getIfAvailable();
        return hub == null
                ? new CaptureHealthIndicator(capture, Map::of, () -> false)
                : new CaptureHealthIndicator(capture, hub::details, hub::isStalled);
    }
}
