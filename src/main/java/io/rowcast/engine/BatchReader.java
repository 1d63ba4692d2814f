package io.rowcast.engine;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.result.Bytes;
import io.rowcast.internal.result.CellCodec;
import io.rowcast.internal.result.LayoutCodec;
import io.rowcast.internal.result.ResultRow;
import io.rowcast.internal.result.RowLayout;
import io.rowcast.internal.syntax.Syntax.Kind;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads what a {@link BatchWriter} wrote. */
final class BatchReader {

    // Each is stored as its position here, so a new one goes last.
    static final List<Change.Kind> KINDS =
            List.of(Change.Kind.INSERTED, Change.Kind.UPDATED, Change.Kind.DELETED, Change.Kind.RESET);
    static final List<Change.Cause> CAUSES = List.of(
            Change.Cause.WRITE, Change.Cause.SNAPSHOT, Change.Cause.TRUNCATE, Change.Cause.GAP, Change.Cause.EXPIRED);

    private final DataInputStream in;
    private final ValueRules values;
    private final String subscription;
    private final List<RowLayout> layouts = new ArrayList<>(2);

    private String lastId = "";

    BatchReader(DataInputStream in, ValueRules values, String subscription) {
        this.in = in;
        this.values = values;
        this.subscription = subscription;
    }

    List<StoredBatch> readAll() throws IOException {
        Bytes.requireVersion(in, StoredFormat.VERSION);
        List<StoredBatch> batches = new ArrayList<>();
        while (in.available() > 0) {
            RowLayout layout = readLayout(in.readShort());
            long sequence = in.readLong();
            String position = in.readUTF();
            boolean complete = in.readBoolean();
            List<Change<Row>> changes = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) {
                changes.add(readChange());
            }
            batches.add(new StoredBatch(layout, subscription, sequence, position, changes, complete));
        }
        return batches;
    }

    private Change<Row> readChange() throws IOException {
        lastId = lastId.substring(0, in.readShort()) + CellCodec.readText(in);
        return new StoredChange(
                lastId,
                subscription,
                KINDS.get(in.readByte()),
                CAUSES.get(in.readByte()),
                Objects.requireNonNull(readRow()),
                readRow(),
                readRow());
    }

    private @Nullable Row readRow() throws IOException {
        int layout = in.readShort();
        return layout == BatchWriter.NO_ROW ? null : new ResultRow(readLayout(layout), CellCodec.readCells(in));
    }

    private RowLayout readLayout(int number) throws IOException {
        if (number == layouts.size()) {
            layouts.add(LayoutCodec.read(in, values));
        }
        return layouts.get(number);
    }

    private record StoredChange(
            String id,
            String subscription,
            Kind kind,
            Cause cause,
            Row key,
            @Nullable Row row,
            @Nullable Row previous) implements Change<Row> {

        /** Holds no row value, so that it is safe to log. */
        @Override
        public String toString() {
            return kind + " " + id;
        }
    }
}
