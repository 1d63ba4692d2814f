package io.rowcast.engine;

import io.rowcast.internal.queue.Allowance;
import io.rowcast.internal.result.Bytes;
import io.rowcast.internal.result.CellCodec;
import io.rowcast.internal.result.ChangedKeys;
import io.rowcast.internal.result.RowKey;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The state that checkpoints keep of a store's rows, for as long as a durable result relies on them. */
final class SavedRows {
    private static final String PREFIX = "rows.";

    final ChangedKeys keys = new ChangedKeys(this::changed);
    /** Says which columns of which table these are, and is the name of the state. */
    final long fingerprint;

    private final Checkpoints checkpoints;
    private final SharedRows rows;
    private int users;
    private boolean written;
    private boolean pending;

    SavedRows(Reads reads, SharedRows rows) {
        this.checkpoints = reads.checkpoints();
        this.rows = rows;
        this.fingerprint = reads.fingerprints().of(rows.table, rows.columns, rows.realm);
    }

    /**
     * Takes the entries of such a state. They are removed if the table has changed, or there is no room for them, and the
     * results that relied on them then start afresh.
     */
    static void restore(Reads reads, StateEntries entries) {
        if (!entries.isAt(Checkpoints.TABLE)) {
            return;
        }
        Header header = Bytes.read(entries.take().getValue(), Header::read);
        Place place = header.placeIn(reads);
        if (place == null || !reads.retention().restore(place.table, place.columns, header.realm, entries)) {
            remove(reads.checkpoints(), header.fingerprint);
        }
    }

    /** Fills the store, which is new. Returns false if there is no room, or a row is out of date. */
    boolean fill(StateEntries entries, Allowance heap) {
        written = true;
        for (Iterator<Map.Entry<RowKey, byte[]>> all = entries.rows(Checkpoints.TABLE_ROW); all.hasNext(); ) {
            Map.Entry<RowKey, byte[]> row = all.next();
            boolean current =
                    Bytes.read(row.getValue(), in -> rows.store.restore(row.getKey(), CellCodec.readCells(in)));
            if (!current || heap.isExceeded()) {
                return false;
            }
        }
        return true;
    }

    void countUser(int change) {
        users += change;
        if ((users > 0) != written) {
            changed();
        }
    }

    /** What it was restored from stays in the store. */
    void keepEntries() {
        written = false;
    }

    void close() {
        checkpoints.forget(this);
        if (written) {
            remove(checkpoints, fingerprint);
        }
    }

    void write(StateSink sink) {
        String state = stateOf(fingerprint);
        if (users == 0) {
            remove(sink, state);
            return;
        }
        if (!written) {
            sink.put(state, new byte[] {Checkpoints.TABLE}, Bytes.of(header()::write));
        }
        Consumer<RowKey> write = key -> {
            @Nullable Object[] cells = rows.store.saved(key);
            byte[] value = cells == null ? null : Bytes.of(out -> CellCodec.writeCells(out, cells));
            Checkpoints.writeRow(sink, state, Checkpoints.TABLE_ROW, key, value);
        };
        if (keys.isAll() || !written) {
            sink.removeAll(state, new byte[] {Checkpoints.TABLE_ROW});
            rows.store.forEachDurableKey(write);
        } else {
            keys.keys().forEach(write);
        }
    }

    Header header() {
        List<String> names = rows.columns.stream()
                .map(column -> rows.table.columns().get(column).name())
                .toList();
        return new Header(fingerprint, rows.table.schema(), rows.table.name(), rows.realm, names);
    }

    void written() {
        written = users > 0;
        pending = false;
        keys.clear();
    }

    /** Call after a restore. */
    void forgetIfUnchanged() {
        if (written && users > 0 && !keys.isAll() && keys.keys().isEmpty()) {
            pending = false;
            checkpoints.forget(this);
        }
    }

    private void changed() {
        if (!pending) {
            pending = true;
            checkpoints.changed(this);
        }
    }

    private static void remove(Checkpoints checkpoints, long fingerprint) {
        checkpoints.removeLater(sink -> remove(sink, stateOf(fingerprint)));
    }

    private static void remove(StateSink sink, String state) {
        sink.remove(state, new byte[] {Checkpoints.TABLE});
        sink.removeAll(state, new byte[] {Checkpoints.TABLE_ROW});
    }

    private static String stateOf(long fingerprint) {
        return PREFIX + HexFormat.of().toHexDigits(fingerprint);
    }

    /** Some columns of a table, by position. */
    record Place(Table table, List<Integer> columns) {}

    /** Stores keep these bytes. */
    record Header(long fingerprint, String schema, String table, String realm, List<String> columns) {

        /** Null if the table or these columns have changed. */
        @Nullable
        Place placeIn(Reads reads) {
            Table found = reads.catalog().findTable(schema, table).orElse(null);
            if (found == null) {
                return null;
            }
            List<Integer> positions =
                    columns.stream().map(found.definition()::positionOf).toList();
            boolean current = !positions.contains(-1)
                    && positions.equals(positions.stream().sorted().toList())
                    && reads.fingerprints().of(found, positions, realm) == fingerprint;
            return current ? new Place(found, positions) : null;
        }

        static Header read(DataInput in) throws IOException {
            Bytes.requireVersion(in, Checkpoints.FORMAT);
            return new Header(
                    in.readLong(),
                    CellCodec.readText(in),
                    CellCodec.readText(in),
                    CellCodec.readText(in),
                    Arrays.stream(CellCodec.readCells(in))
                            .map(String.class::cast)
                            .toList());
        }

        void write(DataOutput out) throws IOException {
            out.writeByte(Checkpoints.FORMAT);
            out.writeLong(fingerprint);
            CellCodec.writeText(out, schema);
            CellCodec.writeText(out, table);
            CellCodec.writeText(out, realm);
            CellCodec.writeCells(out, columns.toArray());
        }
    }
}
