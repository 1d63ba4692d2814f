package io.rowcast.internal.result;

import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The visible columns of a row as bytes: enough to print and convert its values. Stores keep these. */
public final class LayoutCodec {

    private LayoutCodec() {}

    public static void write(DataOutput out, RowLayout layout) throws IOException {
        out.writeShort(layout.names().size());
        for (int i = 0; i < layout.names().size(); i++) {
            CellCodec.writeText(out, layout.names().get(i));
            writeType(out, layout.types().get(i));
        }
    }

    public static RowLayout read(DataInput in, ValueRules values) throws IOException {
        List<String> names = new ArrayList<>();
        List<SqlType> types = new ArrayList<>();
        for (int left = in.readUnsignedShort(); left > 0; left--) {
            names.add(CellCodec.readText(in));
            types.add(readType(in));
        }
        return new RowLayout(List.copyOf(names), List.copyOf(types), values);
    }

    /** Without an enum's labels and a text's collation, which only comparisons need. */
    public static void writeType(DataOutput out, SqlType type) throws IOException {
        out.writeUTF(type.kind().name());
        out.writeUTF(type.name());
        out.writeInt(type.precision());
        out.writeInt(type.scale());
        if (type.kind() == TypeKind.ARRAY) {
            writeType(out, type.elementType());
        }
    }

    private static SqlType readType(DataInput in) throws IOException {
        TypeKind kind = TypeKind.valueOf(in.readUTF());
        return new SqlType(
                kind,
                in.readUTF(),
                in.readInt(),
                in.readInt(),
                kind == TypeKind.ARRAY ? readType(in) : null,
                List.of(),
                null);
    }
}
