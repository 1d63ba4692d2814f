package io.rowcast.spring.internal.http;

import java.security.Principal;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.Authentication;
import org.springframework.security.oauth2.core.ClaimAccessor;
import org.springframework.security.oauth2.core.OAuth2Token;
import org.springframework.security.oauth2.server.resource.authentication.AbstractOAuth2TokenAuthenticationToken;
import org.springframework.util.ClassUtils;

/** A token that Spring Security's resource server has verified. */
record BearerToken(Map<String, Object> claims, @Nullable Instant expiresAt) {

    private static final boolean RESOURCE_SERVER_PRESENT = ClassUtils.isPresent(
            "org.springframework.security.oauth2.server.resource.authentication.AbstractOAuth2TokenAuthenticationToken",
            BearerToken.class.getClassLoader());

    /** Null if there is no principal, or it came from no token. */
    static @Nullable BearerToken of(@Nullable Principal principal) {
        return RESOURCE_SERVER_PRESENT && principal != null ? ResourceServer.tokenOf(principal) : null;
    }

    @Override
    public String toString() {
        return "a token with " + claims.keySet();
    }

    /** Loaded only where that optional library is. */
    private static final class ResourceServer {

        static @Nullable BearerToken tokenOf(Principal principal) {
            if (principal instanceof AbstractOAuth2TokenAuthenticationToken<?> bearer) {
                return new BearerToken(
                        bearer.getTokenAttributes(), bearer.getToken().getExpiresAt());
            }
            if (!(principal instanceof Authentication converted)) {
                return null;
            }
            // An application's own converter may keep the JWT in either place.
            return Stream.of(converted.getCredentials(), converted.getPrincipal())
                    .filter(part -> part instanceof OAuth2Token && part instanceof ClaimAccessor)
                    .map(jwt -> new BearerToken(((ClaimAccessor) jwt).getClaims(), ((OAuth2Token) jwt).getExpiresAt()))
                    .findFirst()
                    .orElse(null);
        }
    }
}
