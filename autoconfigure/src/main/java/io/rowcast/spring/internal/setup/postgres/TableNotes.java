package io.rowcast.spring.internal.setup.postgres;

import io.rowcast.spring.internal.setup.TableVersion;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What is remembered of a watched table from one start to the next: the last look, and what the looks before it have shown.
 * Immutable.
 *
 * @param facts that the look is made from
 * @param rows the version of its rows
 * @param rowsChangedAt where the log ended when that was new
 * @param columns by name
 */
public record TableNotes(
        Set<List<String>> facts, TableLook look, String rows, long rowsChangedAt, Map<String, ColumnNote> columns) {

    private static final int FORMAT = 1;

    /** The versions follow from the look alone, so an instance that has no notes finds those of an unaltered table again. */
    static TableNotes first(Set<List<String>> facts) {
        TableLook look = TableLook.of(facts);
        Map<String, ColumnNote> columns = new HashMap<>();
        look.liveColumns().forEach((name, column) -> columns.put(name, new ColumnNote(versionOf(column), 0)));
        List<String> partitions = look.partitions().values().stream()
                .map(partition -> partition.oid() + " " + partition.storage() + " " + partition.stamp())
                .toList();
        return new TableNotes(facts, look, TableVersion.digest(look.key() + look.nameStamp() + partitions), 0, columns);
    }

    /** @param position where the log ended just after the look */
    TableNotes followedBy(TableNotes next, Alteration alteration, long position) {
        Map<String, ColumnNote> notes = new HashMap<>();
        next.columns.forEach((name, fresh) -> {
            ColumnNote note = columns.getOrDefault(name, fresh);
            if (alteration.columns().containsKey(name)) {
                note = new ColumnNote(
                        TableVersion.digest(note.version + fresh.version),
                        alteration.replaced().contains(name) ? position : note.replacedAt);
            }
            notes.put(name, note);
        });
        TableNotes followed = new TableNotes(next.facts, next.look, rows, rowsChangedAt, notes);
        return alteration.rows() == null ? followed : followed.withOtherRows(position);
    }

    TableNotes withOtherRows(long position) {
        return new TableNotes(facts, look, TableVersion.digest(rows + position), position, columns);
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
        return TableVersion.of(origin, rows, versions);
    }

    /** Stores keep these bytes. */
    static byte[] toBytes(Map<Long, TableNotes> byOid) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeByte(FORMAT);
            out.writeInt(byOid.size());
            for (Map.Entry<Long, TableNotes> table : byOid.entrySet()) {
                out.writeLong(table.getKey());
                table.getValue().write(out);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** Notes of another format, or of another kind of source, count as none. */
    static Map<Long, TableNotes> parse(byte[] bytes) {
        Map<Long, TableNotes> byOid = new HashMap<>();
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            for (int left = in.read() == FORMAT ? in.readInt() : 0; left > 0; left--) {
                byOid.put(in.readLong(), read(in));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return byOid;
    }

    private void write(DataOutputStream out) throws IOException {
        out.writeInt(facts.size());
        for (List<String> fact : facts) {
            out.writeByte(fact.size());
            for (String field : fact) {
                byte[] text = field.getBytes(StandardCharsets.UTF_8);
                out.writeInt(text.length);
                out.write(text);
            }
        }
        out.writeInt(columns.size());
        for (Map.Entry<String, ColumnNote> column : columns.entrySet()) {
            out.writeUTF(column.getKey());
            out.writeUTF(column.getValue().version);
            out.writeLong(column.getValue().replacedAt);
        }
        out.writeUTF(rows);
        out.writeLong(rowsChangedAt);
    }

    private static TableNotes read(DataInputStream in) throws IOException {
        Set<List<String>> facts = new HashSet<>();
        for (int left = in.readInt(); left > 0; left--) {
            String[] fact = new String[in.readByte()];
            for (int i = 0; i < fact.length; i++) {
                fact[i] = new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8);
            }
            facts.add(List.of(fact));
        }
        Map<String, ColumnNote> columns = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            columns.put(in.readUTF(), new ColumnNote(in.readUTF(), in.readLong()));
        }
        return new TableNotes(facts, TableLook.of(facts), in.readUTF(), in.readLong(), columns);
    }

    private static String versionOf(TableLook.Attribute column) {
        return TableVersion.digest(column.number() + " " + column.type() + " " + column.stamp() + column.labels());
    }

    /** Up to the position {@code replacedAt}, the log may have another column under its name. */
    public record ColumnNote(String version, long replacedAt) {}
}
