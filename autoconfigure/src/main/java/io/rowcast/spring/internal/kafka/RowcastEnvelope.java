package io.rowcast.spring.internal.kafka;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.engine.Column;
import io.rowcast.engine.StoredBatch;
import io.rowcast.spring.internal.json.ChangeJson;
import io.rowcast.spring.internal.json.JsonLine;
import java.util.List;

/** A change as HTTP shows it. */
final class RowcastEnvelope implements Envelope {

    private final ChangeJson json;

    RowcastEnvelope(List<Column> columns) {
        this.json = new ChangeJson(columns);
    }

    @Override
    public boolean shows(StoredBatch batch, Change<Row> reset) {
        return true;
    }

    @Override
    public byte[] key(Change<Row> change) {
        if (change.kind() != Change.Kind.RESET) {
            return ChangeJson.key(change.key());
        }
        return JsonLine.of(out -> out.writeStartObject()
                .writeStringProperty(RESET_KEY, change.subscription())
                .writeEndObject());
    }

    @Override
    public byte[] value(StoredBatch batch, Change<Row> change) {
        return json.change(change);
    }
}
