package io.rowcast.spring.autoconfigure;

import io.rowcast.spring.internal.http.EventStreams;
import io.rowcast.spring.internal.http.HangUpValve;
import io.rowcast.spring.internal.http.LiveQueryHandler;
import io.rowcast.spring.internal.http.NamedQuery;
import io.rowcast.spring.internal.http.NamedQueryCheck;
import io.rowcast.spring.internal.http.Requesters;
import io.rowcast.spring.internal.http.RouteSettings;
import io.rowcast.spring.internal.http.StreamSettings;
import io.rowcast.spring.internal.http.SubscriptionRoutes;
import io.rowcast.spring.internal.live.Feeds;
import io.rowcast.spring.internal.read.Threads;
import java.nio.file.Path;
import java.util.Objects;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.tomcat.ConfigurableTomcatWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.servlet.DispatcherServlet;
import tools.jackson.databind.json.JsonMapper;

/** Lets controllers return a {@code LiveQuery} as an event stream, and serves the routes under {@code /rowcast}. */
@AutoConfiguration
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@ConditionalOnClass({DispatcherServlet.class, JsonMapper.class})
@EnableConfigurationProperties({HttpProperties.class, DeliveryProperties.class})
public final class RowcastHttpAutoConfiguration {

    @Bean
    EventStreams rowcastEventStreams(
            HttpProperties http,
            DeliveryProperties delivery,
            Feeds feeds,
            ObjectProvider<JsonMapper> mappers,
            ApplicationContext context) {
        long heapBytes = Runtime.getRuntime().maxMemory();
        StreamSettings settings = new StreamSettings(
                http.maxSubscriptionsIn(heapBytes),
                http.maxSubscriptionsPerCaller(),
                http.largeRequestBytesIn(heapBytes),
                http.idleTimeout(),
                http.heartbeatInterval(),
                http.stallTimeout(),
                http.resumeBuffer().toBytes(),
                http.resumeBufferPerSubscription().toBytes(),
                Objects.requireNonNullElse(delivery.spillDirectory(), Path.of(System.getProperty("java.io.tmpdir"))));
        return new EventStreams(
                settings,
                feeds,
                SingletonSupplier.of(() -> mappers.getIfAvailable(JsonMapper::shared)),
                new Threads(context.getClassLoader()));
    }

    @Bean
    LiveQueryHandler rowcastLiveQueryHandler(Feeds feeds, EventStreams streams, Requesters requesters) {
        return new LiveQueryHandler(feeds, streams, requesters);
    }

    @Bean
    @ConditionalOnBooleanProperty(name = "rowcast.enabled", matchIfMissing = true)
    @ConditionalOnBooleanProperty("rowcast.http.enabled")
    NamedQueryCheck rowcastNamedQueryCheck(HttpProperties http, Feeds feeds) {
        return new NamedQueryCheck(NamedQuery.read(http.queries()), feeds);
    }

    @Bean
    @ConditionalOnBooleanProperty("rowcast.http.enabled")
    SubscriptionRoutes rowcastSubscriptionRoutes(
            HttpProperties http, Feeds feeds, EventStreams streams, Requesters requesters) {
        RouteSettings settings = new RouteSettings(
                http.allowAnonymous(),
                http.allowSql(),
                Math.toIntExact(http.maxRequestSize().toBytes()),
                NamedQuery.read(http.queries()),
                http.durable().settings());
        return new SubscriptionRoutes(settings, feeds, streams, requesters);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ConfigurableTomcatWebServerFactory.class)
    static final class OnTomcat {

        @Bean
        WebServerFactoryCustomizer<ConfigurableTomcatWebServerFactory> rowcastHangUpValve() {
            return factory -> factory.addEngineValves(new HangUpValve());
        }
    }
}
