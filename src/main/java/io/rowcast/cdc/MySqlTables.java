package io.rowcast.cdc;

import static io.rowcast.cdc.StreamParser.malformed;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the tables and columns that a message of MySQL's names. The catalog has most of their names in lower case. */
final class MySqlTables {

    /** The catalog's schema for tables whose DDL names no database. */
    private static final String UNNAMED = "default";

    private static final Pattern FILE = Pattern.compile(".*\\.(\\d{1,9})");

    private final Catalog catalog;
    private final StreamTables tables;

    /** The database from which each table of no named one has had changes. */
    private final Map<StreamTable, String> databases = new HashMap<>();

    MySqlTables(Catalog catalog, StreamTables tables) {
        this.catalog = catalog;
        this.tables = tables;
    }

    static boolean serves(Catalog catalog) {
        return catalog.dialectName().equals("mysql");
    }

    /** A place in the binary log as one number: the file's, and then the offset. It is 0 for none. */
    static long position(@Nullable String file, long offset) {
        if (file == null || file.isEmpty()) {
            return 0;
        }
        Matcher number = FILE.matcher(file);
        if (!number.matches() || offset >>> Integer.SIZE != 0) {
            throw malformed("a position is not in a file like binlog.000001, or not within its first 4 GiB");
        }
        return Long.parseLong(number.group(1)) << Integer.SIZE | offset;
    }

    static String lower(String name) {
        int[] letters = name.codePoints().map(Character::toLowerCase).toArray();
        return new String(letters, 0, letters.length);
    }

    @Nullable
    StreamTable find(String database, String name) {
        for (String schema : List.of(database, lower(database), UNNAMED)) {
            Table table = catalog.findTable(schema, name)
                    .or(() -> catalog.findTable(schema, lower(name)))
                    .orElse(null);
            if (table != null) {
                StreamTable found = tables.find(schema, table.name());
                if (found != null
                        && schema.equals(UNNAMED)
                        && !database.equals(databases.computeIfAbsent(found, first -> database))) {
                    throw malformed("two databases have a table " + table.name() + ". Name one in the DDL, with USE");
                }
                return found;
            }
        }
        return null;
    }
}
