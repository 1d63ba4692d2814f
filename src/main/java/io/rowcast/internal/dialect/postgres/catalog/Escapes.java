package io.rowcast.internal.dialect.postgres.catalog;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Decodes the backslash escapes of {@code E'…'} and {@code U&'…'} constants. */
final class Escapes {

    // Octal and hexadecimal escapes are bytes, so a run of them is decoded together.
    private static final String BYTE = "\\\\(?:([0-7]{1,3})|x(\\p{XDigit}{1,2}))";
    private static final Pattern ONE_BYTE = Pattern.compile(BYTE);
    private static final Pattern C_STYLE = Pattern.compile(
            "(?:" + BYTE + ")++|\\\\(?:u(\\p{XDigit}{4})|U(00(?:0\\p{XDigit}|10)\\p{XDigit}{4})|(.))", Pattern.DOTALL);
    private static final Pattern UNICODE =
            Pattern.compile("\\\\(?:(\\p{XDigit}{4})|\\+((?:0\\p{XDigit}|10)\\p{XDigit}{4})|\\\\)");

    private Escapes() {}

    static String decodeCStyle(String text) {
        return C_STYLE.matcher(text).replaceAll(escape -> Matcher.quoteReplacement(cStyle(escape)));
    }

    static String decodeUnicode(String text) {
        return UNICODE.matcher(text)
                .replaceAll(
                        escape -> Matcher.quoteReplacement(codePoint(escape, 1).orElse("\\")));
    }

    private static String cStyle(MatchResult escape) {
        String letter = escape.group(5);
        if (letter != null) {
            int control = "bfnrt".indexOf(letter);
            return control < 0 ? letter : "\b\f\n\r\t".substring(control, control + 1);
        }
        return codePoint(escape, 3).orElseGet(() -> bytes(escape.group()));
    }

    private static Optional<String> codePoint(MatchResult escape, int shortGroup) {
        return Optional.ofNullable(escape.group(shortGroup))
                .or(() -> Optional.ofNullable(escape.group(shortGroup + 1)))
                .map(digits -> Character.toString(Integer.parseInt(digits, 16)));
    }

    private static String bytes(String run) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        ONE_BYTE.matcher(run)
                .results()
                .forEach(one -> bytes.write(
                        one.group(1) == null ? Integer.parseInt(one.group(2), 16) : Integer.parseInt(one.group(1), 8)));
        return bytes.toString(StandardCharsets.UTF_8);
    }
}
