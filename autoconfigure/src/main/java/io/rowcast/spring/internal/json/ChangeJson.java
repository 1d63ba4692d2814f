package io.rowcast.spring.internal.json;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.engine.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** Writes single changes of one result by column, as they stand in a batch. Immutable. */
public final class ChangeJson {

    private final RowJson rows;

    public ChangeJson(List<Column> columns) {
        this.rows = new RowJson(columns);
    }

    /** The members of a row, in order. */
    public List<String> columnNames() {
        return rows.names();
    }

    /** Whether the source has sent the cell at this position. */
    public static boolean has(Row row, int position) {
        return RowJson.has(row, position);
    }

    public static byte[] key(Row key) {
        return JsonLine.of(out -> RowJson.writeOther(out, key));
    }

    public byte[] change(Change<Row> change) {
        return JsonLine.of(out -> {
            out.writeStartObject()
                    .writeStringProperty("kind", change.kind().name())
                    .writeStringProperty("cause", change.cause().name());
            RowJson.writeOther(out.writeName("key"), change.key());
            writeRow(out.writeName("row"), change.row());
            writeRow(out.writeName("previous"), change.previous());
            out.writeEndObject();
        });
    }

    private void writeRow(JsonGenerator out, @Nullable Row row) {
        if (row == null) {
            out.writeNull();
        } else {
            rows.write(out, row);
        }
    }
}
