package io.rowcast.engine;

import io.rowcast.RowcastException;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.result.Bytes;
import io.rowcast.internal.result.CellCodec;
import io.rowcast.internal.type.SqlArray;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Queries and batches as bytes that every later release reads. The bytes have a version, but no checksum.
 * Immutable and thread-safe.
 */
public final class StoredFormat {

    static final int VERSION = 1;

    private final Catalog catalog;
    private final Map<Table, List<String>> marks;

    /** One for the dialect and the types of this catalog. */
    public StoredFormat(Catalog catalog) {
        this(catalog, Map.of());
    }

    /** @param marks for each column of some tables, what tells it from others that have had its name */
    StoredFormat(Catalog catalog, Map<Table, List<String>> marks) {
        this.catalog = catalog;
        this.marks = Map.copyOf(marks);
    }

    /**
     * A query's text and binds. Equal values give equal bytes, whichever Java class of their SQL type holds them.
     *
     * @throws RowcastException if the binds do not correspond to the text, or one has no SQL type
     */
    public byte[] write(Query query) {
        @Nullable Object[] binds = query.bindsFor(catalog.analyzer().scan(query.sql()));
        return Bytes.of(out -> {
            out.writeByte(VERSION);
            CellCodec.writeText(out, query.sql());
            out.writeInt(binds.length);
            for (int i = 0; i < binds.length; i++) {
                writeBind(out, binds[i], i + 1);
            }
        });
    }

    /**
     * The same query, with its binds by position.
     *
     * @throws RowcastException with {@code DAMAGED_STATE} if the bytes are not a query's
     */
    public Query readQuery(byte[] bytes) {
        return Bytes.read(bytes, in -> {
            Bytes.requireVersion(in, VERSION);
            String sql = CellCodec.readText(in);
            List<@Nullable Object> binds = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) {
                binds.add(readBind(in));
            }
            return Query.of(sql, binds.toArray());
        });
    }

    /** Begins a run of batches. */
    public BatchWriter batchWriter() {
        return new BatchWriter();
    }

    /**
     * What a {@link BatchWriter} took, whatever has become of the query and its tables since.
     *
     * @param subscription the id that they carry now. Their changes keep the ids that they had
     * @throws RowcastException with {@code DAMAGED_STATE} if the bytes are not such a run
     */
    public List<StoredBatch> readBatches(byte[] bytes, String subscription) {
        return Bytes.read(bytes, in -> new BatchReader(in, catalog.values(), subscription).readAll());
    }

    /** Begins a run of row changes. */
    ChangeEncoder changeWriter() {
        return new ChangeEncoder(this);
    }

    /**
     * What a {@link ChangeEncoder} took, as changes of this catalog's tables. A cell goes to the column with its name and kind.
     * Any other column's is {@link RowChange#MISSING}, and so is an enum's unknown label. An unknown table's changes are left out.
     *
     * @throws RowcastException with {@code DAMAGED_STATE} if the bytes are not such a run
     */
    List<RowChange> readChanges(byte[] bytes) {
        return Bytes.read(bytes, in -> ChangeDecoder.readAll(in, catalog, this));
    }

    /** What a column must agree in, beside its name, to be given a written cell. */
    String kindOf(Table table, int position) {
        List<String> own = marks.get(table);
        return table.columns().get(position).type() + (own == null ? "" : " " + own.get(position));
    }

    private void writeBind(DataOutput out, @Nullable Object bind, int number) throws IOException {
        try {
            SqlType type = catalog.values().typeOf(bind);
            CellCodec.writeCell(out, bind == null ? null : catalog.values().convert(type, bind));
            if (type.kind() == TypeKind.ARRAY) {
                out.writeUTF(type.elementType().kind().name());
            }
        } catch (EvaluationException e) {
            throw ErrorCode.INVALID_VALUE.exception("bind " + number + ": " + e.getMessage(), e);
        }
    }

    /** An array without a value has its type only from its class. */
    private static @Nullable Object readBind(DataInput in) throws IOException {
        Object value = CellCodec.readCell(in);
        if (value instanceof SqlArray array) {
            Class<?> element = TypeKind.valueOf(in.readUTF()).javaType();
            return array.stream().allMatch(Objects::isNull) ? Array.newInstance(element, array.size()) : array;
        }
        return value;
    }
}
