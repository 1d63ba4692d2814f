package io.rowcast.spring.internal.http;

import io.rowcast.Caller;
import io.rowcast.RowcastException;
import io.rowcast.spring.CallerResolver;
import jakarta.servlet.http.HttpServletRequest;
import java.math.BigInteger;
import java.net.URL;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Gives each bearer of a token the same role, and settings from the token's claims. */
public final class ClaimsResolver implements CallerResolver {

    private final @Nullable String role;
    private final Map<String, String> claimsBySetting;

    public ClaimsResolver(@Nullable String role, Map<String, String> claimsBySetting) {
        this.role = role;
        this.claimsBySetting = claimsBySetting;
    }

    @Override
    public @Nullable Caller resolve(HttpServletRequest request) {
        BearerToken token = BearerToken.of(request.getUserPrincipal());
        if (token == null) {
            return null;
        }
        Map<String, String> settings = new HashMap<>();
        claimsBySetting.forEach((setting, claim) -> {
            Object value = token.claims().get(claim);
            if (value != null) {
                settings.put(setting, value instanceof Collection<?> list ? joined(claim, list) : text(claim, value));
            }
        });
        try {
            return new Caller(role, settings);
        } catch (IllegalArgumentException e) {
            throw denial("a claim of the token cannot be a database setting. " + e.getMessage());
        }
    }

    private static String joined(String claim, Collection<?> elements) {
        StringJoiner joined = new StringJoiner(",");
        for (Object element : elements) {
            String text = text(claim, element);
            // Leaving it out would not do: a policy may list what a caller must not see.
            if (text.contains(",")) {
                throw denial("an element of the token's claim '" + claim
                        + "' contains a comma, so a policy would take it for several");
            }
            joined.add(text);
        }
        return joined.toString();
    }

    /** A double may have lost digits, and so be somebody else's number. Spring Security makes the issuer a URL. */
    private static String text(String claim, @Nullable Object value) {
        if (value instanceof String
                || value instanceof Boolean
                || value instanceof Integer
                || value instanceof Long
                || value instanceof BigInteger
                || value instanceof URL) {
            return value.toString();
        }
        throw denial("the token's claim '" + claim
                + "' must be a string, a boolean, a whole number of up to 64 bits, or a list of those");
    }

    private static RowcastException denial(String detail) {
        return new RowcastException("ACCESS_DENIED", detail, null);
    }
}
