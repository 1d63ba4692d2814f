package io.rowcast.spring.internal.source.pieces;

import static io.rowcast.internal.bridge.Bridge.BRIDGE;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Column;
import io.rowcast.engine.StoredFormat;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Bytes;
import io.rowcast.spring.internal.setup.TableVersion;
import io.rowcast.spring.internal.source.Capture;
import io.rowcast.spring.internal.source.CaptureException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;

/**
 * What one start captures, for the instances that are sent its transactions. Two are equal if a reader of the one can go on
 * with the other.
 */
public record Outline(List<Watched> watched) {
    private static final int VERSION = 1;

    public static Outline of(Capture capture) {
        return of(capture.tables(), capture::tableIdentity, capture.partialOldRows(), capture.withoutOldKeys());
    }

    public static Outline of(
            Set<Table> tables, Function<Table, String> identities, Set<Table> partial, Set<Table> keyless) {
        return new Outline(tables.stream()
                .sorted(Comparator.comparing(Table::sqlName))
                .map(table -> new Watched(
                        table.schema(),
                        table.name(),
                        identities.apply(table),
                        shapeOf(table),
                        partial.contains(table),
                        keyless.contains(table)))
                .toList());
    }

    /** Refuses with a {@link CaptureException} if a later release has written it. */
    public static Outline parse(byte[] bytes) {
        return Bytes.read(bytes, in -> {
            int version = in.readUnsignedByte();
            if (version != VERSION) {
                throw new CaptureException("the instance that captures changes describes them in format " + version
                        + ", and this release reads format " + VERSION + ". Upgrade this instance");
            }
            List<Watched> watched = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) {
                watched.add(new Watched(
                        in.readUTF(),
                        in.readUTF(),
                        Bytes.readText(in),
                        in.readInt(),
                        in.readBoolean(),
                        in.readBoolean()));
            }
            return new Outline(watched);
        });
    }

    public byte[] toBytes() {
        return Bytes.of(out -> {
            out.writeByte(VERSION);
            out.writeInt(watched.size());
            for (Watched one : watched) {
                out.writeUTF(one.schema);
                out.writeUTF(one.name);
                Bytes.writeText(out, one.identity);
                out.writeInt(one.shape);
                out.writeBoolean(one.partialOldRows);
                out.writeBoolean(one.withoutOldKeys);
            }
        });
    }

    /** Those that the catalog has. */
    public Set<Table> tables(Catalog catalog) {
        return select(catalog, one -> true);
    }

    public Set<Table> partialOldRows(Catalog catalog) {
        return select(catalog, Watched::partialOldRows);
    }

    public Set<Table> withoutOldKeys(Catalog catalog) {
        return select(catalog, Watched::withoutOldKeys);
    }

    public String tableIdentity(Table table) {
        return find(table).identity;
    }

    /** For transactions that may be read under a later outline, in which a name may be another column's. */
    public StoredFormat format(Catalog catalog) {
        Map<Table, List<String>> marks = new HashMap<>();
        for (Table table : tables(catalog)) {
            TableVersion version = TableVersion.parse(tableIdentity(table));
            marks.put(table, table.columns().stream().map(version::markOf).toList());
        }
        return BRIDGE.marking(catalog, marks);
    }

    /** Whether it has all these tables, each with the same columns. */
    public boolean covers(Set<Table> tables) {
        return tables.stream()
                .allMatch(table -> watched.stream().anyMatch(one -> one.is(table) && one.shape == shapeOf(table)));
    }

    private Watched find(Table table) {
        return watched.stream()
                .filter(one -> one.is(table))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(table + " is not watched"));
    }

    private Set<Table> select(Catalog catalog, Predicate<Watched> wanted) {
        return watched.stream()
                .filter(wanted)
                .flatMap(one -> catalog.findTable(one.schema, one.name).stream())
                .collect(Collectors.toUnmodifiableSet());
    }

    private static int shapeOf(Table table) {
        CRC32C crc = new CRC32C();
        for (Column column : table.columns()) {
            crc.update((column + " " + column.modifiers() + column.labels()).getBytes(StandardCharsets.UTF_8));
        }
        return (int) crc.getValue();
    }

    /**
     * One table, as {@link Capture} describes it.
     *
     * @param shape a checksum of its columns' names and types
     */
    public record Watched(
            String schema, String name, String identity, int shape, boolean partialOldRows, boolean withoutOldKeys) {
        private boolean is(Table table) {
            return schema.equals(table.schema()) && name.equals(table.name());
        }
    }
}
