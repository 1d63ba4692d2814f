package io.rowcast.spring.internal.kafka;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.engine.Column;
import io.rowcast.engine.StoredBatch;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.json.ChangeJson;
import io.rowcast.spring.internal.json.JsonLine;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** A change as Debezium's PostgreSQL connector writes one through Kafka Connect's JSON converter. */
final class DebeziumEnvelope implements Envelope {

    private static final Pattern POSITION = Pattern.compile("([0-9A-Fa-f]{1,8})/([0-9A-Fa-f]{1,8})");
    private static final List<String> CLOCKS = List.of("ts_ms", "ts_us", "ts_ns");

    private final TopicOptions.Debezium options;
    private final List<String> names;
    private final List<DebeziumType> types;
    private final List<String> keyNames;
    private final List<DebeziumType> keyTypes;
    private final List<String> primaryKey;
    private final String schema;
    private final String table;
    private final String schemaPrefix;
    private final String valueSchema;

    /** A result that is not of one table goes by the name of its subscription. */
    DebeziumEnvelope(
            TopicOptions.Debezium options,
            String subscription,
            List<Table> tables,
            List<Column> columns,
            List<Column> key) {
        this.options = options;
        this.names = new ChangeJson(columns).columnNames();
        this.types = typesOf(columns, options);
        this.keyNames = new ChangeJson(key).columnNames();
        this.keyTypes = typesOf(key, options);
        Table only = tables.size() == 1 ? tables.get(0) : null;
        this.primaryKey =
                only == null ? List.of() : only.key().stream().map(Column::name).toList();
        this.schema = only == null ? "rowcast" : only.schema();
        this.table = only == null ? subscription : only.name();
        this.schemaPrefix = options.name() + "." + schema + "." + table;
        this.valueSchema = new String(JsonLine.of(this::writeValueSchema), StandardCharsets.UTF_8);
    }

    /** Debezium's first snapshot empties nothing, and a consumer that changes over has rows that it must keep. */
    @Override
    public boolean shows(StoredBatch batch, Change<Row> reset) {
        return options.truncates() && !(batch.sequence() == 1 && reset.cause() == Change.Cause.SNAPSHOT);
    }

    @Override
    public byte[] key(Change<Row> change) {
        boolean reset = change.kind() == Change.Kind.RESET;
        List<String> fields = reset ? List.of(RESET_KEY) : keyNames;
        List<DebeziumType> fieldTypes = reset ? List.of(DebeziumType.STRING) : keyTypes;
        return message(out -> writeKeySchema(out, fields, fieldTypes), out -> {
            out.writeStartObject();
            for (int i = 0; i < fields.size(); i++) {
                Object value = reset ? change.subscription() : change.key().get(i);
                fieldTypes.get(i).write(out.writeName(fields.get(i)), value);
            }
            out.writeEndObject();
        });
    }

    @Override
    public byte[] value(StoredBatch batch, Change<Row> change) {
        Instant now = Instant.now();
        boolean deleted = change.kind() == Change.Kind.DELETED;
        String operation = operation(change);
        return message(out -> out.writeRawValue(valueSchema), out -> {
            out.writeStartObject();
            writeRow(out.writeName("before"), deleted ? change.row() : change.previous());
            writeRow(out.writeName("after"), deleted ? null : change.row());
            out.writeObjectPropertyStart("source")
                    .writeStringProperty("version", "rowcast")
                    .writeStringProperty("connector", "postgresql")
                    .writeStringProperty("name", options.name())
                    .writeStringProperty("snapshot", operation.equals("r") ? snapshotMark(batch, change) : "false")
                    .writeStringProperty("db", options.database())
                    .writeNullProperty("sequence")
                    .writeStringProperty("schema", schema)
                    .writeStringProperty("table", table)
                    .writeNullProperty("txId");
            DebeziumType.INT64.write(out.writeName("lsn"), lsn(batch.position()));
            writeClocks(out.writeNullProperty("xmin"), now);
            out.writeEndObject().writeNullProperty("transaction").writeStringProperty("op", operation);
            writeClocks(out, now);
            out.writeEndObject();
        });
    }

    private byte[] message(Consumer<JsonGenerator> description, Consumer<JsonGenerator> payload) {
        if (!options.schemas()) {
            return JsonLine.of(payload);
        }
        return JsonLine.of(out -> {
            description.accept(out.writeStartObject().writeName("schema"));
            payload.accept(out.writeName("payload"));
            out.writeEndObject();
        });
    }

    private static String operation(Change<Row> change) {
        return switch (change.kind()) {
            case INSERTED ->
                change.cause() == Change.Cause.WRITE || change.cause() == Change.Cause.TRUNCATE ? "c" : "r";
            case UPDATED -> "u";
            case DELETED -> "d";
            case RESET -> "t";
        };
    }

    private static String snapshotMark(StoredBatch batch, Change<Row> change) {
        List<Change<Row>> changes = batch.changes();
        return batch.complete() && changes.get(changes.size() - 1).id().equals(change.id()) ? "last" : "true";
    }

    private static @Nullable Long lsn(String position) {
        Matcher parts = POSITION.matcher(position);
        return parts.matches() ? Long.parseLong(parts.group(1), 16) << 32 | Long.parseLong(parts.group(2), 16) : null;
    }

    private static void writeClocks(JsonGenerator out, Instant now) {
        long nanos = now.getEpochSecond() * 1_000_000_000 + now.getNano();
        out.writeNumberProperty("ts_ms", nanos / 1_000_000)
                .writeNumberProperty("ts_us", nanos / 1000)
                .writeNumberProperty("ts_ns", nanos);
    }

    /** A cell of an old row that the source did not send is null. */
    private void writeRow(JsonGenerator out, @Nullable Row row) {
        if (row == null) {
            out.writeNull();
            return;
        }
        boolean whole = row.columns().size() == names.size();
        out.writeStartObject();
        for (int i = 0; i < names.size(); i++) {
            types.get(i).write(out.writeName(names.get(i)), whole || ChangeJson.has(row, i) ? row.get(i) : null);
        }
        out.writeEndObject();
    }

    private static List<DebeziumType> typesOf(List<Column> columns, TopicOptions.Debezium options) {
        return columns.stream()
                .map(column -> DebeziumType.of(column, options.decimals()))
                .toList();
    }

    private void writeKeySchema(JsonGenerator out, List<String> fields, List<DebeziumType> fieldTypes) {
        boolean nullable = !Set.copyOf(fields).equals(Set.copyOf(primaryKey));
        startStruct(out);
        for (int i = 0; i < fields.size(); i++) {
            fieldTypes.get(i).writeSchema(out, nullable, fields.get(i));
        }
        endStruct(out, false, schemaPrefix + ".Key").writeEndObject();
    }

    private void writeValueSchema(JsonGenerator out) {
        startStruct(out);
        for (String field : List.of("before", "after")) {
            startStruct(out);
            for (int i = 0; i < names.size(); i++) {
                types.get(i).writeSchema(out, true, names.get(i));
            }
            endField(out, true, schemaPrefix + ".Value", field);
        }
        startStruct(out);
        List.of("version", "connector", "name", "db", "schema", "table")
                .forEach(field -> DebeziumType.STRING.writeSchema(out, false, field));
        List.of("snapshot", "sequence").forEach(field -> DebeziumType.STRING.writeSchema(out, true, field));
        List.of("txId", "lsn", "xmin").forEach(field -> DebeziumType.INT64.writeSchema(out, true, field));
        CLOCKS.forEach(field -> DebeziumType.INT64.writeSchema(out, !field.equals("ts_ms"), field));
        endField(out, false, "io.debezium.connector.postgresql.Source", "source");
        startStruct(out);
        DebeziumType.STRING.writeSchema(out, false, "id");
        DebeziumType.INT64.writeSchema(out, false, "total_order");
        DebeziumType.INT64.writeSchema(out, false, "data_collection_order");
        endField(out, true, "event.block", "transaction");
        DebeziumType.STRING.writeSchema(out, false, "op");
        CLOCKS.forEach(field -> DebeziumType.INT64.writeSchema(out, true, field));
        endStruct(out, false, schemaPrefix + ".Envelope").writeEndObject();
    }

    private static void startStruct(JsonGenerator out) {
        out.writeStartObject().writeStringProperty("type", "struct").writeArrayPropertyStart("fields");
    }

    private static JsonGenerator endStruct(JsonGenerator out, boolean optional, String name) {
        return out.writeEndArray().writeBooleanProperty("optional", optional).writeStringProperty("name", name);
    }

    private static void endField(JsonGenerator out, boolean optional, String name, String field) {
        endStruct(out, optional, name).writeStringProperty("field", field).writeEndObject();
    }
}
