package io.rowcast.spring.internal.http;

import io.rowcast.spring.internal.capture.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.test.util.ReflectionTestUtils;

/** An application on Tomcat, on a loopback port. Spring Security lets everyone through, and knows every user name. */
final class WebApplication implements AutoCloseable {

    static final Duration PATIENCE = Duration.ofSeconds(90);

    private static final AtomicInteger USERS = new AtomicInteger();

    private final ConfigurableApplicationContext context;

    private WebApplication(ConfigurableApplicationContext context) {
        this.context = context;
    }

    /** With the routes, and without JPA. */
    static WebApplication serving(TestDatabase database, String... properties) {
        return start(withRoutes(), database, properties);
    }

    static SpringApplicationBuilder withRoutes() {
        return new SpringApplicationBuilder()
                .properties(
                        "rowcast.http.enabled=true",
                        "spring.autoconfigure.exclude="
                                + "org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration",
                        "spring.data.jpa.repositories.enabled=false");
    }

    static WebApplication start(SpringApplicationBuilder application, TestDatabase database, String... properties) {
        return new WebApplication(application
                .sources(Web.class)
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false)
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "spring.datasource.url=" + database.url(),
                        "spring.datasource.hikari.minimum-idle=1",
                        "spring.flyway.enabled=false",
                        "spring.liquibase.enabled=false",
                        "logging.level.root=warn",
                        "rowcast.source.name=" + database.name())
                .properties(properties)
                .run());
    }

    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(20))
                .atMost(PATIENCE)
                .untilAsserted(assertion);
    }

    int port() {
        return context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    /** One who has no subscription yet. */
    Client newUser() {
        return user("user" + USERS.incrementAndGet());
    }

    Client user(String name) {
        return new Client(port(), name);
    }

    Client anonymous() {
        return new Client(port(), null);
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    List<HttpSubscription> subscriptionsOf(Client caller) {
        Admissions admissions = (Admissions) ReflectionTestUtils.getField(bean(EventStreams.class), "admissions");
        return Objects.requireNonNull(admissions).all().stream()
                .filter(subscription -> Objects.equals(subscription.owner().name(), caller.name()))
                .toList();
    }

    @Override
    public void close() {
        context.close();
    }

    @EnableAutoConfiguration
    static class Web {

        @Bean
        SecurityFilterChain everyone(HttpSecurity http, ObjectProvider<JwtDecoder> decoders) {
            if (decoders.getIfAvailable() != null) {
                http.oauth2ResourceServer(server -> server.jwt(Customizer.withDefaults()));
            }
            return http.csrf(AbstractHttpConfigurer::disable)
                    .httpBasic(Customizer.withDefaults())
                    .build();
        }

        @Bean
        UserDetailsService anyName() {
            return name -> User.withUsername(name).password("{noop}secret").build();
        }
    }
}
