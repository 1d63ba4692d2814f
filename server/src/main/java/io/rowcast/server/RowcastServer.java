package io.rowcast.server;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.data.jpa.autoconfigure.DataJpaRepositoriesAutoConfiguration;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;

/** Rowcast as a service. It has no entities, so it does not start Hibernate. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration(exclude = {HibernateJpaAutoConfiguration.class, DataJpaRepositoriesAutoConfiguration.class})
final class RowcastServer {

    private RowcastServer() {}

    public static void main(String[] args) {
        SpringApplication application = new SpringApplication(RowcastServer.class);
        application.addInitializers(context -> RequiredSettings.check(context.getEnvironment()));
        application.run(args);
    }
}
