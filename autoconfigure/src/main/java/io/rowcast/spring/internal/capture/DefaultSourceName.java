package io.rowcast.spring.internal.capture;

import java.nio.charset.StandardCharsets;
import java.util.Locale;
import org.springframework.util.DigestUtils;

/** Names the slot and the publication of an application that gives them no name. */
final class DefaultSourceName {

    private static final int MAX_LENGTH = 63;
    private static final int HASH_LENGTH = 8;

    private DefaultSourceName() {}

    /** Slots share one namespace across a server, so names that had to be altered or cut get a hash to stay apart. */
    static String of(String application, String database) {
        String wanted = "rowcast_" + application + "_" + database;
        String allowed = wanted.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_]", "_");
        if (allowed.equals(wanted) && allowed.length() <= MAX_LENGTH) {
            return allowed;
        }
        String hash = DigestUtils.md5DigestAsHex(wanted.getBytes(StandardCharsets.UTF_8));
        int kept = Math.min(allowed.length(), MAX_LENGTH - HASH_LENGTH - 1);
        return allowed.substring(0, kept) + "_" + hash.substring(0, HASH_LENGTH);
    }
}
