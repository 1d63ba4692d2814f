package io.rowcast.cdc;

import static io.rowcast.engine.RowChange.MISSING;

import io.rowcast.RowcastException;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.Column;
import io.rowcast.internal.error.ErrorCode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads Debezium's envelope. Its transaction markers have a topic of their own, so they may be absent or out of step with
 * the rows. Only an END that directly follows its rows counts.
 */
final class DebeziumParser extends StreamParser {

    private static final Pattern MARKER_ID = Pattern.compile("(\\d{1,18}):(\\d{1,18})");
    private static final Set<String> MYSQL = Set.of("mysql", "mariadb");
    private static final Set<String> HEARTBEAT = Set.of("ts_ms", "ts_us", "ts_ns");

    private final JsonMessages json;
    private final Values values;
    private final boolean anyConnector;

    /** Null for PostgreSQL. */
    private final @Nullable MySqlTables mySql;

    private interface Values {
        Object read(Column column, Object value, @Nullable JsonObject schema);
    }

    DebeziumParser(Catalog catalog, ParserSettings settings) {
        super(catalog, settings);
        settings.requireOnly("debezium", DebeziumValues.OPTIONS);
        this.json = new JsonMessages(settings);
        this.anyConnector = StreamTables.borrowsFormat(catalog);
        if (MySqlTables.serves(catalog)) {
            this.mySql = new MySqlTables(catalog, tables);
            this.values = new DebeziumMySqlValues(settings)::read;
        } else {
            this.mySql = null;
            this.values = SqliteCells.serves(catalog)
                    ? (column, value, schema) -> SqliteCells.ofDebezium(value, schema)
                    : new DebeziumValues(settings)::read;
        }
    }

    @Override
    void read(ByteBuffer bytes) {
        JsonObject message = json.read(bytes);
        JsonObject schema = null;
        if (message != null && message.has("payload") && message.members().size() == (message.has("schema") ? 2 : 1)) {
            schema = message.optionalObject("schema");
            message = message.optionalObject("payload");
        }
        if (message == null) {
            return;
        }
        if (message.has("op")) {
            event(message, schema);
        } else if (message.has("status") && message.has("event_count")) {
            marker(message);
        } else if (!isHeartbeat(message) && !(message.has("source") && message.has("ddl"))) {
            throw malformed("it has no 'op', so it is not Debezium's envelope. A message's key, or a row that"
                    + " ExtractNewRecordState has flattened, cannot be read");
        }
    }

    @Override
    String place() {
        return "";
    }

    private static boolean isHeartbeat(JsonObject message) {
        return message.has("ts_ms") && HEARTBEAT.containsAll(message.members().keySet());
    }

    /** The number after the colon is where the transaction begins or ends, so only the one before it is its id. */
    private void marker(JsonObject marker) {
        if (mySql != null) {
            long number = lastNumber(marker.text("id"));
            if (marker.text("status").equals("END") && number != Commit.NO_ID && feed.isOpen(number)) {
                feed.commit(number, 0, null);
            }
            return;
        }
        Matcher id = MARKER_ID.matcher(marker.text("id"));
        if (marker.text("status").equals("END") && id.matches() && feed.isOpen(Long.parseLong(id.group(1)))) {
            feed.commit(Commit.NO_ID, Long.parseLong(id.group(2)), null);
        }
    }

    private void event(JsonObject event, @Nullable JsonObject schema) {
        String op = event.text("op");
        if (!List.of("c", "r", "u", "d", "t", "m").contains(op)) {
            throw malformed("'op' is not c, r, u, d, t or m");
        }
        JsonObject source = event.object("source");
        String connector = source.optionalText("connector");
        if (connector != null
                && !anyConnector
                && !(mySql == null ? connector.equals("postgresql") : MYSQL.contains(connector))) {
            throw ErrorCode.UNSUPPORTED_DATABASE.exception(
                    mySql == null
                            ? "it is from another connector than PostgreSQL's"
                                    + (MYSQL.contains(connector) ? ". Use the dialect mysql" : "")
                            : "it is from another connector than MySQL's or MariaDB's");
        }
        if (op.equals("m")) {
            return;
        }
        StreamTable table;
        if (mySql == null) {
            table = tables.find(source.optionalText("schema"), source.text("table"));
            feed.row(source.count("txId", Commit.NO_ID), source.count("lsn", 0), time(source));
        } else {
            table = mySql.find(source.text("db"), source.text("table"));
            JsonObject transaction = event.optionalObject("transaction");
            String id = transaction == null ? source.optionalText("gtid") : transaction.optionalText("id");
            long position = MySqlTables.position(source.optionalText("file"), source.count("pos", 0));
            feed.row(op.equals("r") ? Commit.NO_ID : lastNumber(id), position, time(source));
        }
        if (table != null) {
            change(op, table, event, fields(schema));
        }
        feed.rowEnded();
    }

    /** It tells a transaction of MySQL's from its neighbours, whether the id is a GTID or a place in the log. */
    private static long lastNumber(@Nullable String id) {
        int start = id == null ? 0 : id.length();
        while (id != null
                && start > 0
                && id.length() - start < 18
                && id.charAt(start - 1) >= '0'
                && id.charAt(start - 1) <= '9') {
            start--;
        }
        return id == null || start == id.length() ? Commit.NO_ID : Long.parseLong(id.substring(start));
    }

    private void change(String op, StreamTable table, JsonObject event, Map<String, JsonObject> fields) {
        JsonObject before = event.optionalObject("before");
        switch (op) {
            case "t" -> feed.truncate(table);
            case "d" -> table.delete(oldRow(table, before, fields), feed);
            case "u" -> {
                @Nullable Object[] after = row(table, event.object("after"), fields);
                if (before == null || !table.table().logsOldRows()) {
                    doubtNullArrays(table, after);
                }
                boolean keyStays = before == null && table.table().logsOldKeys();
                table.update(keyStays ? null : oldRow(table, before, fields), after, feed);
            }
            default -> table.insert(row(table, event.object("after"), fields), feed);
        }
    }

    /** Debezium makes up values for the cells that the database did not log, so only the catalog can tell which are real. */
    private @Nullable Object[] oldRow(StreamTable table, @Nullable JsonObject before, Map<String, JsonObject> fields) {
        if (before == null || !table.table().logsOldKeys()) {
            return table.rowOf(MISSING);
        }
        if (table.table().logsOldRows()) {
            return row(table, before, fields);
        }
        Map<String, @Nullable Object> key = new HashMap<>();
        for (Column column : table.table().key()) {
            Object cell = before.get(column.name());
            if (cell != null) {
                key.put(column.name(), cell);
            }
        }
        return row(table, new JsonObject(key), fields);
    }

    private @Nullable Object[] row(StreamTable table, JsonObject cells, Map<String, JsonObject> fields) {
        @Nullable Object[] row = table.unknownRow();
        for (Map.Entry<String, @Nullable Object> cell : cells.members().entrySet()) {
            int position = table.positionOf(mySql == null ? cell.getKey() : MySqlTables.lower(cell.getKey()));
            Object value = cell.getValue();
            try {
                if (position >= 0) {
                    row[position] = value == null
                            ? null
                            : values.read(table.column(position), value, fields.get(cell.getKey()));
                }
            } catch (RowcastException refusal) {
                throw table.about(position, refusal);
            }
        }
        return row;
    }

    /** A large, unchanged array comes as null if Debezium has no placeholder for its type. */
    private static void doubtNullArrays(StreamTable table, @Nullable Object[] after) {
        for (int i = 0; i < after.length; i++) {
            if (after[i] == null && DebeziumValues.lacksPlaceholder(table.column(i))) {
                after[i] = StreamTable.UNKNOWN;
            }
        }
    }

    /** The schema of each column, by its name. */
    private static Map<String, JsonObject> fields(@Nullable JsonObject envelope) {
        if (envelope == null) {
            return Map.of();
        }
        Map<String, JsonObject> parts = byField(envelope);
        JsonObject row = parts.getOrDefault("after", parts.get("before"));
        return row == null ? Map.of() : byField(row);
    }

    private static Map<String, JsonObject> byField(JsonObject struct) {
        Map<String, JsonObject> fields = new HashMap<>();
        for (Object element : struct.array("fields")) {
            JsonObject field = JsonObject.of(element, "a field of the schema");
            fields.put(field.text("field"), field);
        }
        return fields;
    }

    private static @Nullable Instant time(JsonObject source) {
        long micros = source.count("ts_us", -1);
        if (micros >= 0) {
            return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
        }
        long millis = source.count("ts_ms", -1);
        return millis < 0 ? null : Instant.ofEpochMilli(millis);
    }
}
