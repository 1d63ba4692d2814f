package io.rowcast.spring.internal.setup.postgres;

import io.rowcast.spring.internal.setup.Bytes;
import io.rowcast.spring.internal.setup.TableVersion;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * What is remembered of a watched table from one start to the next: the last look, and what the looks before it have shown.
 * Immutable.
 *
 * @param facts that the look is made from
 * @param rows the version of its rows
 * @param rowsChangedAt where the log ended when that was new
 * @param columns by name
 * @param stampedAt where the log ended when a look last found a column altered. Later rows have the names of this look
 * @param oldColumns the columns up to this number were added before every row that the slot has yet to send
 */
public record TableNotes(
        Set<List<String>> facts,
        TableLook look,
        String rows,
        long rowsChangedAt,
        Map<String, ColumnNote> columns,
        long stampedAt,
        int oldColumns) {

    private static final int FORMAT = 2;

    /**
     * The versions follow from the look alone, so an instance that has no notes finds those of an unaltered table again.
     *
     * @param position where the log ended just after the look
     */
    static TableNotes first(Set<List<String>> facts, long position) {
        TableLook look = TableLook.of(facts);
        Map<String, ColumnNote> columns = new HashMap<>();
        look.liveColumns()
                .forEach((name, column) -> columns.put(name, new ColumnNote(versionOf(column), 0, column.fill())));
        List<String> partitions = look.partitions().values().stream()
                .map(partition -> partition.oid() + " " + partition.storage() + " " + partition.stamp())
                .toList();
        String rows = TableVersion.digest(look.key() + look.nameStamp() + partitions);
        int oldColumns = look.columns().stream()
                .filter(TableLook.Attribute::settled)
                .mapToInt(TableLook.Attribute::number)
                .max()
                .orElse(0);
        return new TableNotes(facts, look, rows, 0, columns, position, oldColumns);
    }

    /** Takes the {@linkplain #first first} notes of the next look. */
    TableNotes followedBy(TableNotes next, Alteration alteration) {
        long position = next.stampedAt;
        boolean rewritten = !look.storage().equals(next.look.storage()) || alteration.rows() != null;
        Map<String, ColumnNote> notes = new HashMap<>();
        next.look.liveColumns().forEach((name, column) -> {
            ColumnNote fresh = Objects.requireNonNull(next.columns.get(name));
            // A rewrite leaves no trace of a default that has been dropped since.
            boolean fillIsKnown = column.number() > look.columns().size()
                    && (!rewritten || column.fill().startsWith("="));
            ColumnNote note = columns.getOrDefault(name, fillIsKnown ? fresh : new ColumnNote(fresh.version, 0, ""));
            if (alteration.columns().containsKey(name)) {
                note = new ColumnNote(
                        TableVersion.digest(note.version + fresh.version),
                        alteration.replaced().contains(name) ? position : note.replacedAt,
                        "");
            }
            notes.put(name, note);
        });
        TableNotes followed = new TableNotes(
                next.facts,
                next.look,
                rows,
                rowsChangedAt,
                notes,
                stamps().equals(next.stamps()) ? stampedAt : position,
                Math.max(oldColumns, next.oldColumns));
        return alteration.rows() == null ? followed : followed.withOtherRows(position);
    }

    TableNotes withOtherRows(long position) {
        return new TableNotes(
                facts, look, TableVersion.digest(rows + position), position, columns, stampedAt, oldColumns);
    }

    TableVersion version(String origin) {
        Map<String, String> versions = new HashMap<>();
        columns.forEach((name, note) -> versions.put(name, note.version));
        // No column has this name, so nobody is reset for it. It makes other instances read their catalogs again.
        versions.put(
                "",
                look.liveColumns().values().stream()
                        .map(TableLook.Attribute::details)
                        .toList()
                        .toString());
        Map<String, String> numbers = new HashMap<>();
        look.liveColumns().forEach((name, column) -> numbers.put(name, Integer.toString(column.number())));
        return TableVersion.of(origin, rows, versions, numbers);
    }

    /** Stores keep these bytes. */
    static byte[] toBytes(Map<Long, TableNotes> byOid) {
        return Bytes.of(out -> {
            out.writeByte(FORMAT);
            out.writeInt(byOid.size());
            for (Map.Entry<Long, TableNotes> table : byOid.entrySet()) {
                out.writeLong(table.getKey());
                table.getValue().write(out);
            }
        });
    }

    /** Notes of another format, or of another kind of source, count as none. */
    static Map<Long, TableNotes> parse(byte[] bytes) {
        Map<Long, TableNotes> byOid = new HashMap<>();
        return Bytes.read(bytes, in -> {
            for (int left = in.read() == FORMAT ? in.readInt() : 0; left > 0; left--) {
                byOid.put(in.readLong(), read(in));
            }
            return byOid;
        });
    }

    private List<String> stamps() {
        return look.columns().stream().map(TableLook.Attribute::stamp).toList();
    }

    private void write(DataOutputStream out) throws IOException {
        out.writeInt(facts.size());
        for (List<String> fact : facts) {
            out.writeByte(fact.size());
            for (String field : fact) {
                Bytes.writeText(out, field);
            }
        }
        out.writeInt(columns.size());
        for (Map.Entry<String, ColumnNote> column : columns.entrySet()) {
            out.writeUTF(column.getKey());
            out.writeUTF(column.getValue().version);
            out.writeLong(column.getValue().replacedAt);
            Bytes.writeText(out, column.getValue().fill);
        }
        out.writeUTF(rows);
        out.writeLong(rowsChangedAt);
        out.writeLong(stampedAt);
        out.writeInt(oldColumns);
    }

    private static TableNotes read(DataInputStream in) throws IOException {
        Set<List<String>> facts = new HashSet<>();
        for (int left = in.readInt(); left > 0; left--) {
            String[] fact = new String[in.readByte()];
            for (int i = 0; i < fact.length; i++) {
                fact[i] = Bytes.readText(in);
            }
            facts.add(List.of(fact));
        }
        Map<String, ColumnNote> columns = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            columns.put(in.readUTF(), new ColumnNote(in.readUTF(), in.readLong(), Bytes.readText(in)));
        }
        return new TableNotes(
                facts, TableLook.of(facts), in.readUTF(), in.readLong(), columns, in.readLong(), in.readInt());
    }

    private static String versionOf(TableLook.Attribute column) {
        return TableVersion.digest(column.number() + " " + column.type() + " " + column.stamp() + column.labels());
    }

    /**
     * A column's name.
     *
     * @param replacedAt up to this position, the log may have another column under it
     * @param fill the column's {@linkplain TableLook.Attribute#fill fill} when it was new
     */
    public record ColumnNote(String version, long replacedAt, String fill) {}
}
