package io.rowcast.internal.dialect.postgres.catalog;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Decodes the backslash escapes of {@code E'…'} and {@code U&'…'} constants. */
public final class Escapes {

    private static final Pattern C_STYLE = Pattern.compile(
            "\\\\(?:(?<octal>[0-7]{1,3})|x(?<hex>\\p{XDigit}{1,2})"
                    + "|(?<pair>u[dD][89abAB]\\p{XDigit}{2}\\\\u[dD][c-fC-F]\\p{XDigit}{2})"
                    + "|(?<unicode>u\\p{XDigit}{4}|U\\p{XDigit}{8})|(?<other>.))",
            Pattern.DOTALL);

    private static final Pattern UNICODE = Pattern.compile("(\\+(0\\p{XDigit}|10))?\\p{XDigit}{4}");

    private Escapes() {}

    /** The string's value; empty if its escapes do not make valid text. */
    public static Optional<String> decodeCStyle(String body) {
        // Octal and hexadecimal escapes are single bytes of UTF-8, so the text is put together from bytes.
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Matcher escape = C_STYLE.matcher(body);
        int done = 0;
        while (escape.find()) {
            bytes.writeBytes(body.substring(done, escape.start()).getBytes(StandardCharsets.UTF_8));
            done = escape.end();
            if (escape.group("octal") != null) {
                bytes.write(Integer.parseInt(escape.group("octal"), 8));
            } else if (escape.group("hex") != null) {
                bytes.write(Integer.parseInt(escape.group("hex"), 16));
            } else {
                int codePoint = codePoint(escape);
                if (!Character.isValidCodePoint(codePoint) || Character.getType(codePoint) == Character.SURROGATE) {
                    return Optional.empty();
                }
                bytes.writeBytes(Character.toString(codePoint).getBytes(StandardCharsets.UTF_8));
            }
        }
        bytes.writeBytes(body.substring(done).getBytes(StandardCharsets.UTF_8));
        String text = bytes.toString(StandardCharsets.UTF_8);
        boolean valid =
                text.indexOf(0) < 0 && Arrays.equals(text.getBytes(StandardCharsets.UTF_8), bytes.toByteArray());
        return valid ? Optional.of(text) : Optional.empty();
    }

    /** The value of a {@code U&} string or name; empty if its escapes do not make valid text. */
    public static Optional<String> decodeUnicode(String body, char escape) {
        StringBuilder text = new StringBuilder();
        Matcher digits = UNICODE.matcher(body);
        int next = 0;
        while (next < body.length()) {
            char current = body.charAt(next++);
            if (current != escape) {
                text.append(current);
            } else if (next < body.length() && body.charAt(next) == escape) {
                text.append(body.charAt(next++));
            } else if (digits.region(next, body.length()).lookingAt()) {
                text.appendCodePoint(Integer.parseInt(digits.group(), 16));
                next = digits.end();
            } else {
                return Optional.empty();
            }
        }
        boolean valid =
                text.codePoints().noneMatch(each -> each == 0 || Character.getType(each) == Character.SURROGATE);
        return valid ? Optional.of(text.toString()) : Optional.empty();
    }

    private static int codePoint(Matcher escape) {
        String pair = escape.group("pair");
        if (pair != null) {
            return Character.toCodePoint(
                    (char) Integer.parseInt(pair, 1, 5, 16), (char) Integer.parseInt(pair, 7, 11, 16));
        }
        if (escape.group("unicode") != null) {
            return Integer.parseUnsignedInt(escape.group("unicode").substring(1), 16);
        }
        int letter = escape.group("other").codePointAt(0);
        int control = "bfnrt".indexOf(letter);
        return letter == 'u' || letter == 'U' ? -1 : control < 0 ? letter : "\b\f\n\r\t".charAt(control);
    }
}
