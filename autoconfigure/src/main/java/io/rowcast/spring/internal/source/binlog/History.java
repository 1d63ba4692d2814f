package io.rowcast.spring.internal.source.binlog;

import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Bytes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The schema history. The log names no column, so a row can be read only by its table's definition at that place.
 *
 * <p>Each start adds a <em>base</em>, the definitions as of the log's end, and drops what lies before the base that it goes on from.
 * Immutable.
 *
 * @param bases the positions of the bases, which lie between two transactions
 * @param entries the statements of the bases, and the DDL that followed them, by position
 * @param breaks for each watched table, the position up to which its rows may have changed without being logged; and
 *     the same for those of its columns that have been altered, by {@link #keyOf}
 * @param rewind a stream starts here at the latest, so that it has the rows of XA transactions whose outcome lies ahead
 */
public record History(List<Long> bases, List<Entry> entries, Map<String, Long> breaks, long rewind) {

    static final long NO_REWIND = Long.MAX_VALUE;

    static final History EMPTY = new History(List.of(), List.of(), Map.of(), NO_REWIND);

    /** A statement, with the database that was in use. */
    public record Entry(long position, String database, String sql) {}

    /** What a stream needs that goes on after a position: its base, and the DDL since. It is empty if there is no such base. */
    History upTo(long position) {
        return between(position, position);
    }

    /** The same, for one that reads from an earlier position. */
    History between(long from, long to) {
        long first = bases.stream().filter(at -> at <= from).max(Long::compare).orElse(Long.MAX_VALUE);
        return new History(
                bases.stream().filter(at -> at >= first && at <= to).toList(),
                entries.stream()
                        .filter(entry -> entry.position >= first && entry.position <= to)
                        .toList(),
                breaks,
                rewind);
    }

    History withBase(long position, List<Entry> statements) {
        return bases.contains(position)
                ? this
                : new History(joined(bases, List.of(position)), joined(entries, statements), breaks, rewind);
    }

    /** A statement comes once for each of its tables. One that lies before a later base is sorted in. */
    History with(Entry statement) {
        return entries.contains(statement)
                ? this
                : new History(
                        bases,
                        joined(entries, List.of(statement)).stream()
                                .sorted(Comparator.comparingLong(Entry::position))
                                .toList(),
                        breaks,
                        rewind);
    }

    History withBreaks(Map<String, Long> others) {
        return new History(bases, entries, Map.copyOf(others), rewind);
    }

    History withRewind(long position) {
        return new History(bases, entries, breaks, position);
    }

    /** Only the breaks of these tables and their columns. A table that has none gets one at the position. */
    History watching(Set<Table> tables, long position) {
        Map<String, Long> kept = new HashMap<>();
        for (Table table : tables) {
            kept.put(table.sqlName(), breaks.getOrDefault(table.sqlName(), position));
            table.columns().stream()
                    .map(column -> keyOf(table, column.name()))
                    .filter(breaks::containsKey)
                    .forEach(key -> kept.put(key, breaks.get(key)));
        }
        return withBreaks(kept);
    }

    static String keyOf(Table table, String column) {
        return table.sqlName() + "." + column.toLowerCase(Locale.ROOT);
    }

    long breakOf(Table table, String column) {
        return breaks.getOrDefault(keyOf(table, column), 0L);
    }

    long breakOf(Table table) {
        return Objects.requireNonNull(breaks.get(table.sqlName()), "The table is not watched");
    }

    /** Stores keep these bytes. */
    byte[] bytes() {
        return Bytes.of(out -> {
            out.writeLong(rewind);
            out.writeInt(bases.size());
            for (long base : bases) {
                out.writeLong(base);
            }
            out.writeInt(entries.size());
            for (Entry entry : entries) {
                out.writeLong(entry.position);
                out.writeUTF(entry.database);
                Bytes.writeText(out, entry.sql);
            }
            out.writeInt(breaks.size());
            for (Map.Entry<String, Long> table : breaks.entrySet()) {
                out.writeUTF(table.getKey());
                out.writeLong(table.getValue());
            }
        });
    }

    static History of(byte[] bytes) {
        List<Long> bases = new ArrayList<>();
        List<Entry> entries = new ArrayList<>();
        Map<String, Long> breaks = new HashMap<>();
        return Bytes.read(bytes, in -> {
            long rewind = in.readLong();
            for (int left = in.readInt(); left > 0; left--) {
                bases.add(in.readLong());
            }
            for (int left = in.readInt(); left > 0; left--) {
                entries.add(new Entry(in.readLong(), in.readUTF(), Bytes.readText(in)));
            }
            for (int left = in.readInt(); left > 0; left--) {
                breaks.put(in.readUTF(), in.readLong());
            }
            return new History(bases, entries, breaks, rewind);
        });
    }

    private static <T> List<T> joined(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
