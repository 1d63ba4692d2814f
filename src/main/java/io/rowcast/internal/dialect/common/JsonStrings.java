package io.rowcast.internal.dialect.common;

import java.util.HexFormat;

/** Writes a string of JSON as the databases print it: with the fewest escapes, and those in lower case. */
public final class JsonStrings {

    private JsonStrings() {}

    public static StringBuilder append(StringBuilder out, String text) {
        out.append('"');
        for (int i = 0; i < text.length(); i++) {
            char unit = text.charAt(i);
            int escape = "\"\\\b\f\n\r\t".indexOf(unit);
            if (escape >= 0) {
                out.append('\\').append("\"\\bfnrt".charAt(escape));
            } else if (unit < ' ') {
                out.append("\\u").append(HexFormat.of().toHexDigits(unit));
            } else {
                out.append(unit);
            }
        }
        return out.append('"');
    }
}
