package io.rowcast.server;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.security.autoconfigure.actuate.web.servlet.EndpointRequest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpMethod;
import org.springframework.security.config.ObjectPostProcessor;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.JwtDecoderInitializationException;
import org.springframework.security.oauth2.jwt.JwtException;
import org.springframework.security.oauth2.server.resource.web.authentication.BearerTokenAuthenticationFilter;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.util.matcher.RequestMatcher;

/**
 * Verifies bearer tokens, if Boot's properties say how. A request without one passes, since health needs none and the routes
 * refuse it themselves. Only the {@code rowcast} endpoint is guarded here.
 */
@Configuration(proxyBeanMethods = false)
final class TokenSecurity {

    private static final Log LOG = LogFactory.getLog(TokenSecurity.class);

    @Bean
    SecurityFilterChain bearerTokens(HttpSecurity http, ObjectProvider<JwtDecoder> decoders, Environment environment) {
        // No cookie authenticates, so another site has nothing to ride on.
        http.csrf(AbstractHttpConfigurer::disable)
                .logout(AbstractHttpConfigurer::disable)
                .sessionManagement(sessions -> sessions.sessionCreationPolicy(SessionCreationPolicy.STATELESS));
        JwtDecoder decoder = decoders.getIfAvailable();
        if (decoder != null) {
            TokenRefusals refusals = new TokenRefusals();
            // The issuer's tokens are those of all users, so an operator's needs a scope.
            RequestMatcher endpoint = EndpointRequest.to("rowcast");
            RequestMatcher reading = EndpointRequest.to("rowcast").withHttpMethod(HttpMethod.GET);
            http.authorizeHttpRequests(requests -> requests.requestMatchers(reading)
                    .hasAnyAuthority("SCOPE_rowcast.read", "SCOPE_rowcast.operate")
                    .requestMatchers(endpoint)
                    .hasAuthority("SCOPE_rowcast.operate")
                    .anyRequest()
                    .permitAll());
            http.oauth2ResourceServer(server -> server.jwt(jwt -> jwt.decoder(reportingDiscovery(decoder)))
                    .authenticationEntryPoint(refusals)
                    .withObjectPostProcessor(new ObjectPostProcessor<BearerTokenAuthenticationFilter>() {
                        @Override
                        public <F extends BearerTokenAuthenticationFilter> F postProcess(F filter) {
                            // Its own handler throws when the keys cannot be fetched.
                            filter.setAuthenticationFailureHandler(refusals::commence);
                            return filter;
                        }
                    }));
        } else if (Binder.get(environment)
                .bind("rowcast.security", Bindable.mapOf(String.class, Object.class))
                .isBound()) {
            LOG.warn("rowcast.security has no effect, since no token can be verified. Set issuer-uri, jwk-set-uri or"
                    + " public-key-location under spring.security.oauth2.resourceserver.jwt");
        }
        return http.build();
    }

    /** An issuer is first asked for its keys when a token comes. The filter would not catch the failure of that. */
    private static JwtDecoder reportingDiscovery(JwtDecoder decoder) {
        return token -> {
            try {
                return decoder.decode(token);
            } catch (JwtDecoderInitializationException e) {
                throw new JwtException("The issuer's configuration could not be read", e);
            }
        };
    }
}
