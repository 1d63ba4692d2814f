package io.rowcast.cdc;

import static io.rowcast.cdc.StreamParser.malformed;
import static io.rowcast.engine.RowChange.MISSING;

import io.rowcast.RowcastException;
import io.rowcast.engine.Column;
import io.rowcast.internal.bridge.LiveSchema;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How pgoutput lays out one table's rows, until it describes the table again. */
final class PgOutputRelation {

    private static final long NOT_DIGITS = Long.MIN_VALUE;

    private final StreamTable table;
    private final DateStyles dates;
    private final @Nullable LiveSchema live;
    private final int identity;
    private final @Nullable Object[] blank;

    // For each of the stream's columns. A position is -1 if the catalog lacks the column.
    private final int[] positions;
    private final boolean[] inIdentity;
    private final int[] types;
    private final List<String> names = new ArrayList<>();

    private boolean announced;

    /** Reads a Relation message from after the table's name. */
    PgOutputRelation(StreamTable table, MessageBytes in, DateStyles dates, @Nullable LiveSchema live) {
        this.table = table;
        this.dates = dates;
        this.live = live;
        this.identity = in.int8();
        this.blank = table.unknownRow();
        int count = Short.toUnsignedInt(in.int16());
        this.positions = new int[count];
        this.inIdentity = new boolean[count];
        this.types = new int[count];
        for (int i = 0; i < count; i++) {
            inIdentity[i] = (in.int8() & 1) != 0;
            names.add(in.name());
            positions[i] = table.positionOf(names.get(i));
            types[i] = in.int32();
            in.int32();
        }
    }

    StreamTable table() {
        return table;
    }

    /** @param keyOnly whether the cells outside the replica identity are left out, which makes them look like NULL */
    @Nullable
    Object[] row(MessageBytes in, boolean keyOnly) {
        if (!announced && live != null) {
            announced = true;
            live.laidOut(table.table(), names, true);
        }
        int count = Short.toUnsignedInt(in.int16());
        if (count != positions.length) {
            throw malformed("a row has " + count + " cells, but " + table.table() + " was described with "
                    + positions.length + " columns");
        }
        @Nullable Object[] row = blank.clone();
        for (int i = 0; i < count; i++) {
            int kind = in.int8();
            Object cell = switch (kind) {
                // No column of a key can be NULL.
                case 'n' -> keyOnly ? MISSING : null;
                case 'u' -> MISSING;
                case 't', 'b' -> value(in, i, kind == 'b');
                default -> throw malformed("pgoutput has no cell of kind 0x" + Integer.toHexString(kind));
            };
            if (positions[i] >= 0) {
                row[positions[i]] = cell;
            }
        }
        return row;
    }

    /**
     * The old row to go by, where null stands for an unchanged primary key.
     *
     * @param whole null if an update came without an old row
     * @param after null for a delete
     */
    @Nullable
    Object @Nullable [] oldRow(@Nullable Object @Nullable [] whole, @Nullable Object @Nullable [] after) {
        if (live != null) {
            return live.oldRow(table.table(), whole == null ? null : StreamTable.known(whole), after);
        }
        return whole != null || after == null ? whole : unsentOldRow(after);
    }

    /** An update has no old row if its replica identity is unchanged. */
    private @Nullable Object @Nullable [] unsentOldRow(@Nullable Object[] after) {
        if (identity == 'd') {
            return null;
        }
        @Nullable Object[] before = table.rowOf(MISSING);
        if (identity == 'f') {
            // It is from a partition that has another identity than the published table.
            return before;
        }
        for (int i = 0; i < positions.length; i++) {
            if (inIdentity[i] && positions[i] >= 0) {
                before[positions[i]] = after[positions[i]];
            }
        }
        return before;
    }

    private Object value(MessageBytes in, int index, boolean binary) {
        int length = in.length();
        int position = positions[index];
        if (position < 0) {
            in.skip(length);
            return MISSING;
        }
        try {
            Column column = table.column(position);
            return binary ? BinaryValues.read(column, types[index], in, length) : text(column, in, length);
        } catch (RowcastException refusal) {
            throw table.about(position, refusal);
        }
    }

    private Object text(Column column, MessageBytes in, int length) {
        Class<?> type = column.javaType();
        if (type == Integer.class || type == Long.class || type == Short.class) {
            long number = in.digits(length, NOT_DIGITS);
            if (type == Integer.class && number == (int) number) {
                return (int) number;
            }
            if (number != NOT_DIGITS) {
                return number;
            }
        }
        return dates.toIso(type, in.text(length));
    }
}
