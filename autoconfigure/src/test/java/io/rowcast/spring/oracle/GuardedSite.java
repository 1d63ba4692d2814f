package io.rowcast.spring.oracle;

import io.rowcast.spring.CallerResolver;
import io.rowcast.spring.Rowcast;
import io.rowcast.spring.internal.capture.TestDatabase;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.io.ClassPathResource;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.web.SecurityFilterChain;

/** A new database with {@code policies.sql}, and an application that serves it on a loopback port to {@link Policies#CALLERS}. */
final class GuardedSite implements AutoCloseable {
    static final String PASSWORD = "secret";

    final TestDatabase database = new TestDatabase();

    private ConfigurableApplicationContext application;

    GuardedSite() throws IOException {
        database.execute(
                new ClassPathResource("policies.sql", GuardedSite.class).getContentAsString(StandardCharsets.UTF_8));
        start();
    }

    void start() {
        application = new SpringApplicationBuilder(Application.class)
                .registerShutdownHook(false)
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "spring.main.banner-mode=off",
                        "spring.autoconfigure.exclude=org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration",
                        "spring.data.jpa.repositories.enabled=false",
                        "spring.datasource.url=" + database.url(),
                        "spring.datasource.hikari.minimum-idle=1",
                        "spring.flyway.enabled=false",
                        "spring.liquibase.enabled=false",
                        "logging.level.root=warn",
                        "rowcast.source.name=" + database.name(),
                        "rowcast.source.tables=docs, projects, members",
                        "rowcast.delivery.batch-size=" + Database.BATCH_SIZE,
                        "rowcast.reads.rules-max-age=10m",
                        "rowcast.http.enabled=true",
                        "rowcast.http.allow-sql=true",
                        "rowcast.http.allow-anonymous=true")
                .properties(Policies.QUERIES.entrySet().stream()
                        .map(query -> "rowcast.http.queries." + query.getKey() + "=" + query.getValue())
                        .toArray(String[]::new))
                .run();
    }

    void stop() {
        application.close();
    }

    Rowcast rowcast() {
        return application.getBean(Rowcast.class);
    }

    int port() {
        return application.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    @Override
    public void close() {
        stop();
        database.close();
    }

    @EnableAutoConfiguration
    static class Application {
        @Bean
        SecurityFilterChain everyone(HttpSecurity http) {
            return http.csrf(AbstractHttpConfigurer::disable)
                    .httpBasic(Customizer.withDefaults())
                    .build();
        }

        @Bean
        UserDetailsService anyName() {
            return name -> User.withUsername(name).password("{noop}" + PASSWORD).build();
        }

        @Bean
        CallerResolver byName() {
            return request -> Policies.CALLERS.get(request.getUserPrincipal().getName());
        }
    }
}
