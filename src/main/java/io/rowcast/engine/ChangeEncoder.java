package io.rowcast.engine;

import io.rowcast.internal.bridge.ChangeWriter;
import io.rowcast.internal.result.CellCodec;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Turns row changes into bytes for {@link ChangeDecoder}. */
final class ChangeEncoder implements ChangeWriter {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream(256);
    private final DataOutputStream out = new DataOutputStream(bytes);

    /** Each is described where it is first used, and later only numbered. */
    private final List<Table> tables = new ArrayList<>(2);

    private final StoredFormat format;

    ChangeEncoder(StoredFormat format) {
        this.format = format;
        bytes.write(StoredFormat.VERSION);
    }

    @Override
    public void add(RowChange change) {
        try {
            int number = tables.indexOf(change.table());
            out.writeShort(number < 0 ? tables.size() : number);
            if (number < 0) {
                tables.add(change.table());
                describe(change.table());
            }
            CellCodec.writeCell(out, change.delta().removed());
            CellCodec.writeCell(out, change.delta().added());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public int size() {
        return bytes.size();
    }

    @Override
    public byte[] toBytes() {
        return bytes.toByteArray();
    }

    private void describe(Table table) throws IOException {
        out.writeUTF(table.schema());
        out.writeUTF(table.name());
        out.writeShort(table.columns().size());
        for (int i = 0; i < table.columns().size(); i++) {
            out.writeUTF(table.columns().get(i).name());
            out.writeUTF(format.kindOf(table, i));
        }
    }
}
