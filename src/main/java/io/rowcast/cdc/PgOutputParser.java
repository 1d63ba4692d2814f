package io.rowcast.cdc;

import io.rowcast.RowcastException;
import io.rowcast.engine.Catalog;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.position.Positions;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads pgoutput. It keeps one layout for each relation and nothing of a transaction. A row is read in place, and the rows
 * of other tables are not read at all.
 */
final class PgOutputParser extends StreamParser {

    private static final int MAX_RELATIONS = 1_000_000;

    private final MessageBytes in = new MessageBytes();
    private final DateStyles dates;

    /** By oid; null for a table that is passed over. */
    private final Int2ObjectMap<@Nullable PgOutputRelation> relations = new Int2ObjectOpenHashMap<>();

    private long commitPosition;

    PgOutputParser(Catalog catalog, ParserSettings settings) {
        super(catalog, settings);
        requireDialect(catalog, "pgoutput", false);
        if (SqliteCells.serves(catalog)) {
            throw ErrorCode.UNSUPPORTED_DATABASE.exception(
                    "pgoutput does not tell the storage classes that the dialect sqlite needs. Use wal2json or debezium");
        }
        settings.requireOnly("pgoutput", List.of(DateStyles.OPTION));
        this.dates = new DateStyles(settings);
    }

    @Override
    void read(ByteBuffer message) {
        in.open(message);
        int type = in.int8();
        switch (type) {
            case 'B' -> begin();
            case 'C' -> commit();
            case 'R' -> relation();
            case 'I', 'U', 'D' -> row(type);
            case 'T' -> truncate();
            case 'M' -> logicalMessage();
            // Types and origins.
            case 'Y', 'O' -> in.skip(in.remaining());
            case 'S', 'E', 'c', 'A' -> throw unsupported("a transaction in progress", "streaming");
            case 'b', 'P', 'K', 'r', 'p' -> throw unsupported("a prepared transaction", "two_phase");
            case 'w', 'k' ->
                throw malformed("it starts with the replication protocol's header. Pass only what follows that");
            default -> throw malformed("pgoutput has no message of type 0x" + Integer.toHexString(type));
        }
        if (in.remaining() > 0) {
            throw malformed(in.remaining() + " bytes follow its end");
        }
        in.close();
    }

    @Override
    String place() {
        return ", byte " + in.offset();
    }

    private void begin() {
        commitPosition = in.int64();
        in.int64();
        feed.begin(Integer.toUnsignedLong(in.int32()));
    }

    private void commit() {
        requireTransaction("a commit");
        in.int8();
        long position = in.int64();
        long end = in.int64();
        long time = in.int64();
        if (position != commitPosition) {
            throw malformed("it commits at " + Positions.text(position) + ", but the open transaction does at "
                    + Positions.text(commitPosition));
        }
        if (in.remaining() == 0) {
            feed.commit(Commit.NO_ID, end, BinaryValues.instant(time));
        }
    }

    private void logicalMessage() {
        boolean transactional = (in.int8() & 1) != 0;
        in.int64();
        if (transactional && feed.isMarked()) {
            feed.message(in.name());
        }
        in.skip(in.remaining());
    }

    private void relation() {
        int oid = in.int32();
        String schema = in.name();
        StreamTable table =
                tables.find(Integer.toUnsignedLong(oid), schema.isEmpty() ? "pg_catalog" : schema, in.name());
        if (relations.size() == MAX_RELATIONS && !relations.containsKey(oid)) {
            throw ErrorCode.LIMIT_EXCEEDED.exception("the stream describes more than " + MAX_RELATIONS + " tables");
        }
        relations.put(oid, table == null ? null : new PgOutputRelation(table, in, dates, tables.live()));
        if (table == null) {
            in.skip(in.remaining());
        }
    }

    private void row(int type) {
        requireTransaction("a row change");
        PgOutputRelation relation = described(in.int32());
        if (relation == null) {
            in.skip(in.remaining());
            return;
        }
        int part = in.int8();
        boolean keyOnly = part == 'K';
        @Nullable Object[] before = null;
        if (type != 'I' && (part == 'K' || part == 'O')) {
            before = relation.row(in, keyOnly);
            if (type == 'D') {
                relation.table().delete(keyOnly ? before : Objects.requireNonNull(relation.oldRow(before, null)), feed);
                return;
            }
            part = in.int8();
        }
        if (type == 'D' || part != 'N') {
            throw malformed("it lacks its " + (type == 'D' ? "old" : "new") + " row");
        }
        @Nullable Object[] after = relation.row(in, false);
        if (type == 'I') {
            relation.table().insert(after, feed);
        } else {
            relation.table().update(keyOnly ? before : relation.oldRow(before, after), after, feed);
        }
    }

    private void truncate() {
        requireTransaction("a truncation");
        int count = in.length();
        in.int8();
        for (int i = 0; i < count; i++) {
            PgOutputRelation relation = described(in.int32());
            if (relation != null) {
                feed.truncate(relation.table());
            }
        }
    }

    private @Nullable PgOutputRelation described(int oid) {
        PgOutputRelation relation = relations.get(oid);
        if (relation == null && !relations.containsKey(oid)) {
            throw malformed("no Relation message has described table " + Integer.toUnsignedString(oid));
        }
        return relation;
    }

    private void requireTransaction(String subject) {
        if (!feed.isMarked()) {
            throw malformed(subject + " comes outside a transaction");
        }
    }

    private static RowcastException unsupported(String subject, String option) {
        return malformed("it is of " + subject + ". Read the slot with the option " + option + " off");
    }
}
