package io.rowcast.spring.internal.setup;

import io.rowcast.engine.Column;
import io.rowcast.engine.Table;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.DigestUtils;

/**
 * What a table's identity says, in three parts. Its text is stored, so its form is for good.
 *
 * @param origin changes when the table's changes have been missed, as when it was dropped and created again
 * @param rows changes when DDL has added or removed rows
 * @param columns by the digest of a name; each changes when DDL has changed the values under that name. A source that cannot
 *     tell has none
 */
public record TableVersion(String origin, String rows, Map<String, String> columns) {

    private static final int NAME_DIGITS = 8;
    private static final int VERSION_DIGITS = 16;
    private static final int MARK_DIGITS = 6;
    private static final int ENTRY_DIGITS = NAME_DIGITS + VERSION_DIGITS;

    /** Digests keep the text short, however many columns there are. */
    public static TableVersion of(String origin, String rows, Map<String, String> columnsByName) {
        return of(origin, rows, columnsByName, columnsByName);
    }

    /** The marks have, for each of these names, what changes only when it becomes another column's. */
    public static TableVersion of(
            String origin, String rows, Map<String, String> columnsByName, Map<String, String> marks) {
        Map<String, String> columns = new TreeMap<>();
        new TreeMap<>(columnsByName)
                .forEach((name, version) -> columns.merge(
                        digest(name, NAME_DIGITS),
                        digest(marks.getOrDefault(name, ""), MARK_DIGITS)
                                + digest(version).substring(MARK_DIGITS),
                        (a, b) -> digest(a + b)));
        return new TableVersion(origin, digest(rows), columns);
    }

    public static TableVersion parse(String text) {
        String[] parts = text.split("\\|", -1);
        if (parts.length != 3 || parts[2].length() % ENTRY_DIGITS != 0) {
            return new TableVersion(text, "", Map.of());
        }
        Map<String, String> columns = new TreeMap<>();
        for (int at = 0; at < parts[2].length(); at += ENTRY_DIGITS) {
            columns.put(
                    parts[2].substring(at, at + NAME_DIGITS), parts[2].substring(at + NAME_DIGITS, at + ENTRY_DIGITS));
        }
        return new TableVersion(parts[0], parts[1], columns);
    }

    public String text() {
        return columns.entrySet().stream()
                .map(column -> column.getKey() + column.getValue())
                .collect(Collectors.joining("", origin + "|" + rows + "|", ""));
    }

    /** Equal as long as nothing has changed these columns' values, or the rows, without being captured. */
    public String of(List<Column> read) {
        return read.stream()
                .map(column -> Objects.requireNonNullElse(find(column), ""))
                .collect(Collectors.joining(" ", origin + " " + rows + " ", ""));
    }

    /** Tells the column from others that have had its name. */
    public String markOf(Column column) {
        String version = find(column);
        return version == null ? "" : version.substring(0, MARK_DIGITS);
    }

    /** What has happened since to a reader of these columns; null if nothing has. A column that is new has not changed. */
    public @Nullable String changeSince(TableVersion earlier, Table table, List<Column> read) {
        List<String> changed = Stream.concat(table.key().stream(), read.stream())
                .distinct()
                .filter(column -> earlier.find(column) != null && !Objects.equals(earlier.find(column), find(column)))
                .map(column -> "'" + column.name() + "'")
                .toList();
        if (!changed.isEmpty()) {
            return "a schema change has replaced, retyped or rewritten column " + String.join(", ", changed) + " of "
                    + table;
        }
        return rows.equals(earlier.rows) ? null : "a schema change may have added or removed rows of " + table;
    }

    public static String digest(String text) {
        return digest(text, VERSION_DIGITS);
    }

    private @Nullable String find(Column column) {
        return columns.isEmpty() ? null : columns.get(digest(column.name(), NAME_DIGITS));
    }

    private static String digest(String text, int digits) {
        return DigestUtils.md5DigestAsHex(text.getBytes(StandardCharsets.UTF_8)).substring(0, digits);
    }
}
