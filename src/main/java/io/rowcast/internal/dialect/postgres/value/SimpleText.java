package io.rowcast.internal.dialect.postgres.value;

import io.rowcast.internal.type.SqlType;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Pattern;

/** Reads booleans, UUIDs and byte strings. */
final class SimpleText {

    private static final Pattern UUID_DIGITS = Pattern.compile("(?:\\p{XDigit}{4}-?){7}\\p{XDigit}{4}");

    private SimpleText() {}

    static boolean parseBoolean(String text) {
        return switch (Input.fold(text)) {
            case "t", "tr", "tru", "true", "y", "ye", "yes", "on", "1" -> true;
            case "f", "fa", "fal", "fals", "false", "n", "no", "of", "off", "0" -> false;
            default -> throw Input.invalid(SqlType.BOOLEAN);
        };
    }

    static UUID parseUuid(String text) {
        String bare = text.startsWith("{") && text.endsWith("}") ? text.substring(1, text.length() - 1) : text;
        if (!UUID_DIGITS.matcher(bare).matches()) {
            throw Input.invalid(SqlType.UUID);
        }
        String digits = bare.replace("-", "");
        return new UUID(HexFormat.fromHexDigitsToLong(digits, 0, 16), HexFormat.fromHexDigitsToLong(digits, 16, 32));
    }

    static byte[] parseBytes(String text) {
        return text.startsWith("\\x") ? parseHex(text) : parseEscaped(text.getBytes(StandardCharsets.UTF_8));
    }

    private static byte[] parseHex(String text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length() / 2);
        int at = 2;
        while (at < text.length()) {
            char first = text.charAt(at++);
            if (" \n\t\r".indexOf(first) >= 0) {
                continue;
            }
            if (at == text.length() || !HexFormat.isHexDigit(first) || !HexFormat.isHexDigit(text.charAt(at))) {
                throw Input.invalid(SqlType.BYTEA);
            }
            bytes.write(HexFormat.fromHexDigit(first) << 4 | HexFormat.fromHexDigit(text.charAt(at++)));
        }
        return bytes.toByteArray();
    }

    private static byte[] parseEscaped(byte[] text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length);
        int at = 0;
        while (at < text.length) {
            if (text[at] != '\\') {
                bytes.write(text[at++]);
            } else if (at + 1 < text.length && text[at + 1] == '\\') {
                bytes.write('\\');
                at += 2;
            } else {
                bytes.write(digit(text, at + 1, '3') << 6 | digit(text, at + 2, '7') << 3 | digit(text, at + 3, '7'));
                at += 4;
            }
        }
        return bytes.toByteArray();
    }

    private static int digit(byte[] text, int at, char highest) {
        if (at >= text.length || text[at] < '0' || text[at] > highest) {
            throw Input.invalid(SqlType.BYTEA);
        }
        return text[at] - '0';
    }
}
