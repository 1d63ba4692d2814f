package io.rowcast.engine;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.internal.result.CellCodec;
import io.rowcast.internal.result.LayoutCodec;
import io.rowcast.internal.result.ResultRow;
import io.rowcast.internal.result.RowLayout;
import io.rowcast.internal.stage.BatchCodec;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns batches of one subscription into bytes for {@link StoredFormat#readBatches}. One thread at a time. */
public final class BatchWriter {

    static final int NO_ROW = -1;

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream(256);
    private final DataOutputStream out = new DataOutputStream(bytes);

    /** Each is written where it is first used, and later only its number. */
    private final List<RowLayout> layouts = new ArrayList<>(2);

    private String lastId = "";

    BatchWriter() {
        bytes.write(StoredFormat.VERSION);
    }

    /** Takes a batch that an engine made, or a {@link StoredBatch}, under this sequence. No hidden column is written. */
    public void add(ChangeBatch<Row> batch, long sequence) {
        RowLayout layout = batch instanceof StoredBatch stored ? stored.layout : BatchCodec.layoutOf(batch);
        List<Change<Row>> changes = batch.changes();
        try {
            writeLayout(layout);
            out.writeLong(sequence);
            out.writeUTF(batch.position());
            out.writeBoolean(batch.complete());
            out.writeInt(changes.size());
            for (Change<Row> change : changes) {
                writeId(change.id());
                out.writeByte(BatchReader.KINDS.indexOf(change.kind()));
                out.writeByte(BatchReader.CAUSES.indexOf(change.cause()));
                writeRow(change.key());
                writeRow(change.row());
                writeRow(change.previous());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** How many bytes there are so far. */
    public int size() {
        return bytes.size();
    }

    /** A copy of all that has been written. */
    public byte[] toBytes() {
        return bytes.toByteArray();
    }

    /** Neighbours differ only at the end. */
    private void writeId(String id) throws IOException {
        int most = Math.min(Math.min(id.length(), lastId.length()), Short.MAX_VALUE);
        int shared = 0;
        while (shared < most
                && id.charAt(shared) == lastId.charAt(shared)
                && !Character.isSurrogate(id.charAt(shared))) {
            shared++;
        }
        out.writeShort(shared);
        CellCodec.writeText(out, id.substring(shared));
        lastId = id;
    }

    private void writeRow(@Nullable Row row) throws IOException {
        if (row == null) {
            out.writeShort(NO_ROW);
        } else {
            writeLayout(((ResultRow) row).layout());
            CellCodec.writeCells(out, ((ResultRow) row).visible());
        }
    }

    private void writeLayout(RowLayout layout) throws IOException {
        for (int i = 0; i < layouts.size(); i++) {
            if (layouts.get(i).equals(layout)) {
                out.writeShort(i);
                return;
            }
        }
        out.writeShort(layouts.size());
        layouts.add(layout);
        LayoutCodec.write(out, layout);
    }
}
