package io.rowcast.cdc;

import io.rowcast.engine.Catalog;
import java.util.Base64;
import java.util.HexFormat;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** SQLite's cells in another database's JSON. A value's JSON type is its storage class. */
final class SqliteCells {

    private SqliteCells() {}

    static boolean serves(Catalog catalog) {
        return catalog.dialectName().equals("sqlite");
    }

    static Object ofWal2Json(Object value, @Nullable Object type) {
        boolean blob = type instanceof String name && (name.equalsIgnoreCase("blob") || name.equals("bytea"));
        return cell(
                value,
                blob ? text -> HexFormat.of().parseHex(text, text.startsWith("\\x") ? 2 : 0, text.length()) : null);
    }

    static Object ofDebezium(Object value, @Nullable JsonObject schema) {
        boolean blob = schema != null && schema.text("type").equals("bytes");
        if (blob && schema != null && schema.has("name")) {
            throw StreamParser.malformed("SQLite has no decimals. Write a number");
        }
        return cell(value, blob ? Base64.getDecoder()::decode : null);
    }

    /** @param blob decodes a string; null if that is a text */
    private static Object cell(Object value, @Nullable Function<String, byte[]> blob) {
        if (value instanceof JsonNumber number) {
            try {
                return Long.valueOf(number.text());
            } catch (NumberFormatException notAnInteger) {
                return Double.valueOf(number.text());
            }
        }
        if (value instanceof String text && blob != null) {
            try {
                return blob.apply(text);
            } catch (IllegalArgumentException quotesTheText) {
                throw StreamParser.malformed("its bytes cannot be decoded");
            }
        }
        if (value instanceof String || value instanceof Boolean) {
            return value;
        }
        throw StreamParser.malformed("SQLite has no storage class for a JSON array or object. Write it as a string");
    }
}
