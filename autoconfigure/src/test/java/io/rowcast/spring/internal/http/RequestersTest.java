package io.rowcast.spring.internal.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Caller;
import io.rowcast.spring.CallerResolver;
import jakarta.servlet.http.HttpServletRequest;
import java.io.File;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.security.Principal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.server.resource.authentication.JwtAuthenticationToken;

class RequestersTest {

    private static final Instant EXPIRY = Instant.now().plus(Duration.ofDays(1));

    private final Requesters requesters = new Requesters(new ClaimsResolver("agent", Map.of("app.value", "value")));

    static Stream<Arguments> settings() {
        return Stream.of(
                Arguments.of("o'Neil, Jr", "o'Neil, Jr"),
                Arguments.of(9007199254740993L, "9007199254740993"),
                Arguments.of(true, "true"),
                Arguments.of(List.of("red", 7L), "red,7"),
                Arguments.of(List.of(), ""));
    }

    @ParameterizedTest
    @MethodSource
    void settings(Object claim, String setting) {
        assertThat(requesters
                        .of(request(new JwtAuthenticationToken(jwt(claim), List.of())))
                        .caller())
                .isEqualTo(Caller.of("agent").with("app.value", setting));
    }

    static Stream<Object> claimsThatAreRefused() {
        return Stream.of(
                List.of("red", "secret,blue"),
                List.of(List.of("secret")),
                Arrays.asList("secret", null),
                Map.of("secret", 1),
                1e20,
                "secret\0",
                "secret".repeat(20_000));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource
    void claimsThatAreRefused(Object claim) {
        assertThatThrownBy(() -> requesters.of(request(new JwtAuthenticationToken(jwt(claim), List.of()))))
                .isInstanceOf(Problem.class)
                .hasFieldOrPropertyWithValue("code", "ACCESS_DENIED")
                .hasMessageContaining("value")
                .hasMessageNotContaining("secret");
    }

    @Test
    void tokenIsFoundWhereAConverterHasPutIt() {
        for (Principal converted : List.of(
                UsernamePasswordAuthenticationToken.authenticated("ann", jwt("red"), List.of()),
                UsernamePasswordAuthenticationToken.authenticated(jwt("red"), null, List.of()))) {
            Requester ann = requesters.of(request(converted));

            assertThat(ann.caller().settings()).containsEntry("app.value", "red");
            assertThat(ann.expiry()).isEqualTo(EXPIRY);
        }
    }

    @Test
    void ownResolverIsNotAskedAboutTheAnonymousAndCanOnlyShortenAToken() {
        Principal bearer = new JwtAuthenticationToken(jwt("red"), List.of());
        Instant sooner = EXPIRY.minusSeconds(1);

        assertThat(endingAt(sooner).of(request(null)).caller()).isEqualTo(Requester.NOBODY);
        assertThat(endingAt(sooner).of(request(() -> "ann")))
                .extracting(Requester::caller, Requester::expiry)
                .containsExactly(Caller.of("own"), sooner);
        assertThat(endingAt(sooner).of(request(bearer)).expiry()).isEqualTo(sooner);
        assertThat(endingAt(EXPIRY.plusSeconds(1)).of(request(bearer)).expiry()).isEqualTo(EXPIRY);
    }

    @Test
    void principalIsLookedAtWithoutSpringSecurity() throws Exception {
        List<URL> others = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            if (!entry.contains("spring-security")) {
                others.add(Path.of(entry).toUri().toURL());
            }
        }
        try (URLClassLoader loader =
                new URLClassLoader(others.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            assertThatThrownBy(() -> loader.loadClass(Jwt.class.getName())).isInstanceOf(ClassNotFoundException.class);
            Method of = loader.loadClass(BearerToken.class.getName()).getDeclaredMethod("of", Principal.class);
            of.setAccessible(true);

            assertThat(of.invoke(null, (Principal) () -> "ann")).isNull();
        }
    }

    private static Requesters endingAt(Instant end) {
        return new Requesters(new CallerResolver() {
            @Override
            public Caller resolve(HttpServletRequest request) {
                return Caller.of("own");
            }

            @Override
            public Instant expiresAt(HttpServletRequest request) {
                return end;
            }
        });
    }

    private static Jwt jwt(Object value) {
        return Jwt.withTokenValue("verified")
                .header("alg", "RS256")
                .subject("ann")
                .claim("value", value)
                .expiresAt(EXPIRY)
                .build();
    }

    private static HttpServletRequest request(@Nullable Principal principal) {
        MockHttpServletRequest request = new MockHttpServletRequest();
        request.setUserPrincipal(principal);
        return request;
    }
}
