package io.rowcast.cdc;

import io.rowcast.RowcastException;
import io.rowcast.engine.Catalog;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads Maxwell's JSON. A transaction's last row says so, and an update's {@code old} has only what changed. */
final class MaxwellParser extends StreamParser {

    private static final Set<String> ROWS = Set.of("insert", "update", "delete", "bootstrap-insert");
    private static final Set<String> PASSED_OVER = Set.of(
            "bootstrap-start",
            "bootstrap-complete",
            "heartbeat",
            "table-create",
            "table-alter",
            "table-drop",
            "database-create",
            "database-alter",
            "database-drop");
    private static final Pattern POSITION = Pattern.compile("(.+):(\\d{1,18})");

    /** The year 9999. */
    private static final long LAST_SECOND = 253_402_300_799L;

    private final JsonMessages json;
    private final MySqlTables names;

    MaxwellParser(Catalog catalog, ParserSettings settings) {
        super(catalog, settings);
        requireDialect(catalog, "maxwell", true);
        settings.requireOnly("maxwell", List.of());
        this.json = new JsonMessages(settings);
        this.names = new MySqlTables(catalog, tables);
    }

    @Override
    void read(ByteBuffer bytes) {
        JsonObject message = json.read(bytes);
        if (message == null) {
            return;
        }
        if (!message.has("type")) {
            throw malformed("it has no 'type', so it is not Maxwell's. A message's key cannot be read");
        }
        String type = message.text("type");
        if (ROWS.contains(type)) {
            row(type, message);
        } else if (!PASSED_OVER.contains(type)) {
            throw malformed("'type' is not insert, update, delete, or that of a bootstrap or of DDL");
        }
    }

    @Override
    String place() {
        return "";
    }

    private void row(String type, JsonObject message) {
        StreamTable table = names.find(message.text("database"), message.text("table"));
        long id = message.count("xid", Commit.NO_ID);
        feed.row(id, position(message), time(message));
        if (table != null) {
            change(type, table, message);
        }
        if (Boolean.TRUE.equals(message.get("commit"))) {
            feed.commit(id, 0, null);
        } else {
            feed.rowEnded();
        }
    }

    private void change(String type, StreamTable table, JsonObject message) {
        JsonObject data = message.object("data");
        @Nullable Object[] row = overlay(table, table.unknownRow(), data);
        switch (type) {
            case "delete" -> table.delete(row, feed);
            case "update" -> table.update(before(table, row, data, message.optionalObject("old")), row, feed);
            default -> table.insert(row, feed);
        }
    }

    /** Under a minimal row image {@code old} has at most the key, and what it lacks may have changed too. */
    private static @Nullable Object[] before(
            StreamTable table, @Nullable Object[] after, JsonObject data, @Nullable JsonObject old) {
        if (old == null || old.members().isEmpty()) {
            return table.keyOf(after);
        }
        @Nullable Object[] before = overlay(table, after.clone(), old);
        boolean minimal = data.members().size() < after.length
                && old.members().keySet().stream()
                        .allMatch(name -> table.table().key().stream()
                                .anyMatch(part -> part.name().equals(MySqlTables.lower(name))));
        return minimal ? table.keyOf(before) : before;
    }

    private static @Nullable Object[] overlay(StreamTable table, @Nullable Object[] row, JsonObject cells) {
        cells.members().forEach((name, value) -> {
            int position = table.positionOf(MySqlTables.lower(name));
            try {
                if (position >= 0) {
                    row[position] = MaxwellValues.read(table.column(position), value);
                }
            } catch (RowcastException refusal) {
                throw table.about(position, refusal);
            }
        });
        return row;
    }

    private static long position(JsonObject message) {
        String text = message.optionalText("position");
        if (text == null) {
            return 0;
        }
        Matcher parts = POSITION.matcher(text);
        if (!parts.matches()) {
            throw malformed("'position' is not written like binlog.000001:4");
        }
        return MySqlTables.position(parts.group(1), Long.parseLong(parts.group(2)));
    }

    private static @Nullable Instant time(JsonObject message) {
        long seconds = message.count("ts", -1);
        return seconds < 0 || seconds > LAST_SECOND ? null : Instant.ofEpochSecond(seconds);
    }
}
