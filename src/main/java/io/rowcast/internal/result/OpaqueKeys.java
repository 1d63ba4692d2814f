package io.rowcast.internal.result;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Derives keys that reveal nothing. A plain hash would not do: small ids can be tried one by one. Thread-safe. */
public final class OpaqueKeys {

    private static final String ALGORITHM = "HmacSHA256";
    private static final int KEY_BYTES = 16;

    private final SecretKeySpec secret;

    /** Without a secret, a random one is made. */
    public OpaqueKeys(byte @Nullable [] secret) {
        this.secret = new SecretKeySpec(secret == null ? randomSecret() : secret, ALGORITHM);
    }

    /** Makes keys from their printed cells. Equal cells in another scope make another key. */
    Function<List<@Nullable String>, String> within(String scope) {
        String salt = of(List.of(scope));
        return cells -> {
            List<@Nullable String> parts = new ArrayList<>(cells);
            parts.add(salt);
            return of(parts);
        };
    }

    private String of(List<@Nullable String> parts) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(secret);
            for (String part : parts) {
                mac.update((part == null ? "-" : part.length() + ":" + part).getBytes(StandardCharsets.UTF_8));
            }
            return HexFormat.of().formatHex(mac.doFinal(), 0, KEY_BYTES);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java runtime must have " + ALGORITHM, e);
        }
    }

    private static byte[] randomSecret() {
        byte[] secret = new byte[32];
        new SecureRandom().nextBytes(secret);
        return secret;
    }
}
