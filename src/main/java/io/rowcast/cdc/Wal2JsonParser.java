package io.rowcast.cdc;

import io.rowcast.engine.Catalog;
import io.rowcast.internal.bridge.LiveSchema;
import io.rowcast.internal.position.Positions;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads wal2json. A message of version 1 is a transaction, whose changes are handed on as they are read. */
final class Wal2JsonParser extends StreamParser {

    private static final DateTimeFormatter COMMIT_TIME = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .appendLiteral(' ')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendOffset("+HH:mm:ss", "+00")
            .toFormatter(Locale.ROOT);

    private static final Pattern STRAY_COMMA = Pattern.compile(
            "\\{ \"change\": \\[ , \\{ \"kind\": \"message\", \"transactional\": false".replace(" ", "\\s*+"));

    private final JsonMessages json;
    private final Wal2JsonRows rows;
    private final Wal2JsonLayouts layouts;

    // Of the current message, in version 1.
    private int changes;
    private boolean inChange;
    private boolean outsideTransaction;

    Wal2JsonParser(Catalog catalog, ParserSettings settings) {
        super(catalog, settings);
        requireDialect(catalog, "wal2json", false);
        settings.requireOnly("wal2json", List.of(DateStyles.OPTION, Wal2JsonRows.FINITE));
        this.json = new JsonMessages(settings);
        this.rows = new Wal2JsonRows(settings);
        this.layouts = new Wal2JsonLayouts(settings.liveSchema());
    }

    @Override
    void read(ByteBuffer bytes) {
        changes = 0;
        outsideTransaction = false;
        if (isMessageWithStrayComma(bytes)) {
            return;
        }
        JsonObject message = json.read(bytes, "change", this::versionOne);
        if (message != null && message.optionalArray("change") != null) {
            if (changes == 0) {
                feed.begin(Commit.NO_ID);
            }
            if (!outsideTransaction) {
                commit(message);
            }
        } else if (message != null && message.has("action")) {
            versionTwo(message);
        } else {
            throw malformed("it has neither 'change' nor 'action', so it is not wal2json's");
        }
    }

    @Override
    String place() {
        return inChange ? ", change " + changes : "";
    }

    /** In version 1, wal2json 2.5 may put a comma before a logical message that is outside any transaction. */
    private static boolean isMessageWithStrayComma(ByteBuffer bytes) {
        byte[] start = new byte[Math.min(bytes.remaining(), 96)];
        bytes.get(bytes.position(), start);
        return STRAY_COMMA
                .matcher(new String(start, StandardCharsets.ISO_8859_1))
                .lookingAt();
    }

    private void versionOne(JsonObject change) {
        changes++;
        inChange = true;
        String kind = change.text("kind");
        if (changes == 1 && kind.equals("message") && Boolean.FALSE.equals(change.get("transactional"))) {
            outsideTransaction = true;
        } else if (changes == 1 || outsideTransaction) {
            outsideTransaction = false;
            feed.begin(Commit.NO_ID);
        }
        StreamTable table = switch (kind) {
            case "insert", "update", "delete", "truncate" -> table(change);
            case "message" -> null;
            default -> throw malformed("'kind' is not insert, update, delete, truncate or message");
        };
        if (table != null) {
            switch (kind) {
                case "insert" -> table.insert(rows.newRow(table, change), feed);
                case "update" -> table.update(rows.oldKeys(table, change), rows.newRow(table, change), feed);
                case "delete" -> table.delete(rows.oldKeys(table, change), feed);
                default -> feed.truncate(table);
            }
        }
        inChange = false;
    }

    private void versionTwo(JsonObject message) {
        String action = message.text("action");
        switch (action) {
            case "B" -> feed.begin(message.count("xid", Commit.NO_ID));
            case "C" -> {
                if (!feed.isMarked()) {
                    throw malformed("a commit comes outside a transaction");
                }
                commit(message);
            }
            case "I", "U", "D", "T" -> row(action, message);
            case "M" -> {
                if (feed.isMarked() && Boolean.TRUE.equals(message.get("transactional"))) {
                    feed.message(message.text("prefix"));
                }
            }
            default -> throw malformed("'action' is not B, C, I, U, D, T or M");
        }
    }

    private void row(String action, JsonObject message) {
        boolean marked = feed.isMarked();
        feed.row(
                message.count("xid", Commit.NO_ID),
                marked ? 0 : position(message, "lsn"),
                marked ? null : time(message));
        StreamTable table = table(message);
        if (table != null) {
            layouts.notice(table, action, message);
            switch (action) {
                case "I" -> table.insert(rows.columns(table, message), feed);
                case "U" -> table.update(rows.identity(table, message), rows.columns(table, message), feed);
                case "D" -> table.delete(rows.identity(table, message), feed);
                default -> truncate(table, message);
            }
        }
        feed.rowEnded();
    }

    /** A live schema gives a partition's root, whose own truncation has a message. */
    private void truncate(StreamTable table, JsonObject message) {
        if (tables.live() == null
                || (table.table().name().equals(message.get("table"))
                        && table.table().schema().equals(message.get("schema")))) {
            feed.truncate(table);
        }
    }

    private void commit(JsonObject message) {
        feed.commit(message.count("xid", Commit.NO_ID), position(message, "nextlsn"), time(message));
    }

    private @Nullable StreamTable table(JsonObject change) {
        return tables.find(LiveSchema.NO_OID, change.optionalText("schema"), change.text("table"));
    }

    private static long position(JsonObject message, String name) {
        String text = message.optionalText(name);
        try {
            return text == null ? 0 : Positions.parse(text);
        } catch (IllegalArgumentException e) {
            // Not as the cause, which has the stream's text in it.
            throw malformed("a position is not written like 0/1A2B3C8");
        }
    }

    private static @Nullable Instant time(JsonObject message) {
        String text = message.optionalText("timestamp");
        try {
            return text == null ? null : OffsetDateTime.parse(text, COMMIT_TIME).toInstant();
        } catch (DateTimeParseException e) {
            throw malformed("'timestamp' is not written like 2024-02-29 12:00:00.5+01");
        }
    }
}
