package io.rowcast.internal.dialect.mysql.catalog;

import org.jspecify.annotations.Nullable;

/** A character set and a collation, as far as a database, a table or a column states them. */
final class Encoding {

    private @Nullable String charset;
    private @Nullable String collation;
    private boolean binary;

    /** Moves past CHARACTER SET or COLLATE, if one comes next. */
    boolean read(Cursor cursor) {
        if (cursor.takes("character set") || cursor.takes("char set") || cursor.takes("charset")) {
            charset = cursor.option();
        } else if (cursor.takes("collate")) {
            collation = cursor.option();
        } else {
            return false;
        }
        return true;
    }

    void setCharset(String name) {
        charset = name;
    }

    /** The attribute BINARY, which picks the character set's binary collation. */
    void setBinary() {
        binary = true;
    }

    /**
     * The collation's name.
     *
     * @param outer that of what holds it
     * @param ofUtf8mb4 the default of that character set, in which servers differ
     */
    String collation(String outer, String ofUtf8mb4) {
        String set = charset == null ? outer.split("_", 2)[0] : charset;
        if (collation != null) {
            // MariaDB's newer ones may be named without their character set.
            return collation.startsWith("uca1400_") ? set + "_" + collation : collation;
        }
        if (binary && !"binary".equals(charset)) {
            return set + "_bin";
        }
        return charset == null
                ? outer
                : switch (charset) {
                    case "utf8mb4" -> ofUtf8mb4;
                    case "latin1" -> "latin1_swedish_ci";
                    case "utf8", "utf8mb3" ->
                        charset + (ofUtf8mb4.contains("uca1400") ? "_uca1400_ai_ci" : "_general_ci");
                    case "ascii" -> "ascii_general_ci";
                    case "binary" -> charset;
                    default -> charset + "_default";
                };
    }
}
