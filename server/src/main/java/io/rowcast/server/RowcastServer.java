package io.rowcast.server;

import io.rowcast.server.internal.SmallBufferProtocol;
import io.rowcast.server.internal.SmallReaderValve;
import io.rowcast.server.internal.match.MatchCommand;
import java.util.Arrays;
import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.data.jpa.autoconfigure.DataJpaRepositoriesAutoConfiguration;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** Rowcast as a service. It has no entities, so it does not start Hibernate. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration(exclude = {HibernateJpaAutoConfiguration.class, DataJpaRepositoriesAutoConfiguration.class})
@Import(TokenSecurity.class)
final class RowcastServer {

    private RowcastServer() {}

    public static void main(String[] args) {
        if (args.length > 0 && args[0].equals("match")) {
            System.exit(MatchCommand.run(Arrays.copyOfRange(args, 1, args.length)));
        }
        SpringApplication application = new SpringApplication(RowcastServer.class);
        application.setDefaultProperties(Map.of(
                "rowcast.http.max-subscriptions",
                StreamCapacity.of(Runtime.getRuntime().maxMemory())));
        application.addInitializers(context -> RequiredSettings.check(context.getEnvironment()));
        application.run(args);
    }

    @Bean
    static WebServerFactoryCustomizer<TomcatServletWebServerFactory> smallBuffers() {
        return tomcat -> {
            tomcat.setProtocol(SmallBufferProtocol.class.getName());
            tomcat.addEngineValves(new SmallReaderValve());
        };
    }
}
