package io.rowcast.spring.internal.json;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.Column;
import io.rowcast.spring.internal.mapping.RowMapper;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.json.JsonMapper;

/**
 * Writes the batches of one result, each as one line of JSON in UTF-8. A {@link Row} is written by column, and whatever
 * else the mapper makes of it by the application's {@link JsonMapper}. One thread at a time.
 */
public final class BatchJson {

    private final RowJson rows;
    private final JsonMapper objects;
    private RowMapper mapper;

    /** The first row decides for all, since a row's key must never change its form. */
    private boolean keysDecided;

    private @Nullable KeyMask mask;

    public BatchJson(List<Column> columns, RowMapper mapper, JsonMapper objects) {
        this.rows = new RowJson(columns);
        this.mapper = mapper;
        this.objects = objects;
    }

    /** The members of a row that is written by column, in order. */
    public List<String> columnNames() {
        return rows.names();
    }

    /** Changes how later rows are made. Their keys stay as they are. */
    public void mapWith(RowMapper mapper) {
        this.mapper = mapper;
    }

    /** The subscription and the sequence are those that the receiver knows, which need not be the engine's. */
    public byte[] batch(String subscription, long sequence, ChangeBatch<Row> batch) {
        return batch(
                subscription,
                sequence,
                batch,
                batch.changes().stream().map(this::map).toList());
    }

    /**
     * The same, without the updates that change nothing in a row's JSON, so that a hidden column does not show when it is
     * written. Null if no change is left, unless the batch is needed to end a transaction.
     */
    public byte @Nullable [] visible(
            String subscription, long sequence, ChangeBatch<Row> batch, boolean amidTransaction) {
        List<Mapped> changes =
                batch.changes().stream().map(this::map).filter(Mapped::shows).toList();
        boolean silent = changes.isEmpty() && !(amidTransaction && batch.complete());
        return silent ? null : batch(subscription, sequence, batch, changes);
    }

    private byte[] batch(String subscription, long sequence, ChangeBatch<Row> batch, List<Mapped> changes) {
        return envelope(
                subscription,
                sequence,
                batch.position(),
                batch.complete(),
                out -> changes.forEach(change -> writeChange(out, change)));
    }

    /** A batch that only says that changes were missed. */
    public static byte[] gap(String subscription, long sequence, String position) {
        return envelope(subscription, sequence, position, true, out -> {
            startChange(out, Change.Kind.RESET, Change.Cause.GAP);
            out.writeObjectPropertyStart("key").writeEndObject();
            out.writeNullProperty("row").writeNullProperty("previous").writeEndObject();
        });
    }

    public static byte[] failure(String subscription, SubscriptionFailure failure) {
        return JsonLine.of(out -> out.writeStartObject()
                .writeStringProperty("subscription", subscription)
                .writeStringProperty("code", failure.code())
                .writeStringProperty("message", ClientMessage.of(failure.code(), failure.message()))
                .writeStringProperty("position", failure.position())
                .writeEndObject());
    }

    private static byte[] envelope(
            String subscription, long sequence, String position, boolean complete, Consumer<JsonGenerator> changes) {
        return JsonLine.of(out -> {
            out.writeStartObject()
                    .writeStringProperty("subscription", subscription)
                    .writeNumberProperty("sequence", sequence)
                    .writeStringProperty("position", position)
                    .writeBooleanProperty("complete", complete)
                    .writeArrayPropertyStart("changes");
            changes.accept(out);
            out.writeEndArray().writeEndObject();
        });
    }

    private static void startChange(JsonGenerator out, Change.Kind kind, Change.Cause cause) {
        out.writeStartObject().writeStringProperty("kind", kind.name()).writeStringProperty("cause", cause.name());
    }

    private void writeChange(JsonGenerator out, Mapped mapped) {
        Change<Row> change = mapped.change;
        startChange(out, change.kind(), change.cause());
        writeKey(out.writeName("key"), change, mapped.row);
        writeRow(out.writeName("row"), change.row(), mapped.written);
        writeRow(out.writeName("previous"), change.previous(), mapped.previous);
        out.writeEndObject();
    }

    private Mapped map(Change<Row> change) {
        Object row = map(change.row());
        return new Mapped(change, row, written(row), written(map(change.previous())));
    }

    /** A {@link Row} stays one, and anything else becomes its JSON. */
    private @Nullable Object written(@Nullable Object row) {
        return row == null || row instanceof Row ? row : objects.writeValueAsString(row);
    }

    private @Nullable Object map(@Nullable Row row) {
        if (row == null) {
            return null;
        }
        try {
            return mapper.map(row);
        } catch (RuntimeException e) {
            if (rows.isPartial(row)) {
                // The key is enough to apply the change.
                return null;
            }
            throw e;
        }
    }

    private void writeKey(JsonGenerator out, Change<Row> change, @Nullable Object row) {
        Row key = change.key();
        boolean empty = key.columns().isEmpty();
        if (!keysDecided && !empty) {
            boolean hidden = !isUnmapped(change.row(), row)
                    && (row == null || row instanceof Row || KeyMask.isNeeded(key, objects.valueToTree(row)));
            mask = hidden ? new KeyMask() : null;
            keysDecided = true;
        }
        if (mask == null || empty) {
            RowJson.writeOther(out, key);
        } else {
            mask.write(out, key);
        }
    }

    private void writeRow(JsonGenerator out, @Nullable Row source, @Nullable Object row) {
        if (source == null || row == null) {
            out.writeNull();
        } else if (isUnmapped(source, row)) {
            rows.write(out, source);
        } else if (row instanceof Row other) {
            RowJson.writeOther(out, other);
        } else {
            out.writeRawValue((String) row);
        }
    }

    private static boolean isUnmapped(@Nullable Object source, @Nullable Object row) {
        return source == row;
    }

    /** A change, its row as the mapper makes it, and that and the previous one as they are {@link #written}. */
    private record Mapped(
            Change<Row> change,
            @Nullable Object row,
            @Nullable Object written,
            @Nullable Object previous) {

        boolean shows() {
            return !(written instanceof String && written.equals(previous));
        }
    }
}
