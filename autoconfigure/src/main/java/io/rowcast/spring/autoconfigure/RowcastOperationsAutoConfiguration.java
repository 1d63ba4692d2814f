package io.rowcast.spring.autoconfigure;

import io.rowcast.spring.DurableSubscriptions;
import io.rowcast.spring.internal.capture.CaptureLifecycle;
import io.rowcast.spring.internal.live.Hub;
import io.rowcast.spring.internal.live.Inventory;
import io.rowcast.spring.internal.operations.Probes;
import io.rowcast.spring.internal.operations.RowcastEndpoint;
import io.rowcast.spring.internal.read.Threads;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Measures the lag and the slot for health and metrics, and adds the {@code rowcast} endpoint to Actuator. */
@AutoConfiguration(after = {RowcastAutoConfiguration.class, RowcastSubscribersAutoConfiguration.class})
@ConditionalOnBean({CaptureLifecycle.class, Hub.class})
@EnableConfigurationProperties(OperationsProperties.class)
public final class RowcastOperationsAutoConfiguration {

    @Bean
    Probes rowcastProbes(
            CaptureLifecycle capture,
            Hub hub,
            RowcastProperties general,
            OperationsProperties operations,
            ObjectProvider<DataSource> dataSources,
            ApplicationContext context) {
        boolean readsTopics = general.source().type() == RowcastProperties.Source.Type.KAFKA;
        return new Probes(
                capture,
                new Inventory(hub),
                () -> readsTopics ? null : dataSources.getIfUnique(),
                operations.probeInterval(),
                new Threads(context.getClassLoader()));
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
    static class EndpointConfiguration {

        @Bean
        @ConditionalOnAvailableEndpoint
        RowcastEndpoint rowcastEndpoint(
                Hub hub, DurableSubscriptions durable, OperationsProperties operations, Environment environment) {
            Access granted = Binder.get(environment)
                    .bind(RowcastEndpoint.ACCESS, Access.class)
                    .orElse(Access.READ_ONLY);
            return new RowcastEndpoint(
                    new Inventory(hub), durable, granted == Access.UNRESTRICTED, operations.showValues());
        }
    }
}
