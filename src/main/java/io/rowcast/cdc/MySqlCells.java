package io.rowcast.cdc;

import io.rowcast.engine.Column;
import java.util.Base64;
import java.util.Set;

/** What the readers of MySQL's values have in common. */
final class MySqlCells {

    private static final Set<String> TEXTS =
            Set.of("char", "varchar", "tinytext", "text", "mediumtext", "longtext", "enum", "set", "json");

    private MySqlCells() {}

    /** Whether the engine holds it as the server's text, which no stream has. A geometry is one. */
    static boolean isOpaque(Column column) {
        return column.javaType() == String.class && !TEXTS.contains(column.type());
    }

    static byte[] base64(String text) {
        try {
            return Base64.getDecoder().decode(text);
        } catch (IllegalArgumentException e) {
            throw StreamParser.malformed("its bytes are not in Base64");
        }
    }
}
