package io.rowcast.spring.internal.json;

import io.rowcast.Row;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JsonNode;

/** Stands in for the keys of rows whose JSON hides them. One thread at a time. */
final class KeyMask {

    private static final String NAME = "rowcast_key";
    private static final String ALGORITHM = "HmacSHA256";
    private static final int KEY_BYTES = 16;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Mac mac;

    KeyMask() {
        byte[] secret = new byte[32];
        RANDOM.nextBytes(secret);
        try {
            mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(secret, ALGORITHM));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java runtime must have " + ALGORITHM, e);
        }
    }

    /** Whether the key says something that the row's JSON does not. */
    static boolean isNeeded(Row key, JsonNode row) {
        List<String> columns = key.columns();
        if (columns.equals(List.of(NAME))) {
            return false;
        }
        // One value shows one column, though in the row at hand a join's two ids may happen to be equal.
        long told = row.isValueNode()
                ? 1
                : columns.stream().map(KeyMask::plain).distinct().count();
        if (told < columns.size()) {
            return true;
        }
        for (int i = 0; i < columns.size(); i++) {
            if (!shows(row, columns.get(i), String.valueOf(key.get(i)))) {
                return true;
            }
        }
        return false;
    }

    void write(JsonGenerator out, Row key) {
        byte[] hash = mac.doFinal(JsonLine.of(text -> RowJson.writeOther(text, key)));
        out.writeStartObject();
        out.writeStringProperty(NAME, HexFormat.of().formatHex(hash, 0, KEY_BYTES));
        out.writeEndObject();
    }

    /** Column {@code order_id} is shown by a member of that name or of {@code orderId}, with the same value. */
    private static boolean shows(JsonNode row, String column, String value) {
        if (row.isValueNode()) {
            return value.equals(row.asString(""));
        }
        return row.properties().stream()
                .anyMatch(member -> member.getValue().isValueNode()
                        && plain(member.getKey()).equals(plain(column))
                        && value.equals(member.getValue().asString("")));
    }

    private static String plain(String name) {
        return name.replace("_", "").toLowerCase(Locale.ROOT);
    }
}
