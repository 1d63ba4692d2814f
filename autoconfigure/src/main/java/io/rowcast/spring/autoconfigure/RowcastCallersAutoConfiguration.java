package io.rowcast.spring.autoconfigure;

import io.rowcast.spring.CallerResolver;
import io.rowcast.spring.internal.http.CallerArguments;
import io.rowcast.spring.internal.http.ClaimsResolver;
import io.rowcast.spring.internal.http.Requesters;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.web.servlet.DispatcherServlet;

/** Finds the caller of a request, for the routes and for controllers. */
@AutoConfiguration
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@ConditionalOnClass(DispatcherServlet.class)
@EnableConfigurationProperties(SecurityProperties.class)
public final class RowcastCallersAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean
    CallerResolver rowcastCallerResolver(SecurityProperties security) {
        return new ClaimsResolver(security.role(), security.settings());
    }

    @Bean
    Requesters rowcastRequesters(CallerResolver resolver) {
        return new Requesters(resolver);
    }

    @Bean
    CallerArguments rowcastCallerArguments(Requesters requesters) {
        return new CallerArguments(requesters);
    }
}
