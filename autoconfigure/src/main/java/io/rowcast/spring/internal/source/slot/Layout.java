package io.rowcast.spring.internal.source.slot;

import io.rowcast.engine.Column;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.postgres.TableLook;
import io.rowcast.spring.internal.setup.postgres.TableNotes;
import io.rowcast.spring.internal.source.LenientRows;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How far the cells of rows with certain column names can be taken for the catalog's columns of those names. A row that waited in
 * the slot has the names of its own time. Columns never change their order, which shows where a name has been another's.
 */
final class Layout {

    private static final Object AS_SENT = new Object();

    /** For each of the catalog's columns. Null while all are as sent. */
    private @Nullable Object @Nullable [] substitutes;

    private final long[] replacedAt;
    private final long lastReplacedAt;

    /**
     * @param whole whether the names are all that the table had, but for generated columns
     * @param ordered whether they are in the table's order, and not in a partition's
     */
    Layout(Table table, TableNotes notes, List<String> names, boolean whole, boolean ordered) {
        List<Column> columns = table.columns();
        List<String> own = columns.stream().map(Column::name).toList();
        replacedAt = own.stream()
                .mapToLong(name ->
                        Objects.requireNonNull(notes.columns().get(name)).replacedAt())
                .toArray();
        lastReplacedAt = Arrays.stream(replacedAt).max().orElse(0);
        if (names.equals(own)) {
            return;
        }
        int position = 0;
        int surelyBefore = 0;
        int lately = 0;
        for (TableLook.Attribute attribute : notes.look().columns()) {
            if (attribute.dropped()) {
                lately += attribute.settled() ? 0 : 1;
                continue;
            }
            int place = names.indexOf(attribute.name());
            boolean generated = columns.get(position).generated();
            if (place < 0 && whole && !generated) {
                // A new column comes last. One that a named column follows was there under another name.
                boolean isAdded = own.subList(0, position).containsAll(names);
                substitute(position, isAdded ? fillOf(attribute) : LenientRows.UNKNOWN);
            } else if (place >= 0 && place != position && ordered && !attribute.settled()) {
                boolean outOfReach = whole && (place < surelyBefore || place > position + lately);
                if (outOfReach || isOutOfOrder(names, place, own, position)) {
                    substitute(position, LenientRows.UNKNOWN);
                }
            }
            surelyBefore += generated ? 0 : 1;
            position++;
        }
    }

    /** Corrects a row, in the catalog's order, that was logged at this position. */
    @SuppressWarnings("ReferenceEquality") // The marker is compared by identity.
    void correct(@Nullable Object @Nullable [] row, long position) {
        if (row == null || (substitutes == null && position > lastReplacedAt)) {
            return;
        }
        for (int i = 0; i < row.length; i++) {
            if (position <= replacedAt[i] && replacedAt[i] != 0) {
                row[i] = LenientRows.UNKNOWN;
            } else if (substitutes != null && substitutes[i] != AS_SENT) {
                row[i] = substitutes[i];
            }
        }
    }

    private void substitute(int position, @Nullable Object cell) {
        if (substitutes == null) {
            substitutes = new Object[replacedAt.length];
            Arrays.fill(substitutes, AS_SENT);
        }
        substitutes[position] = cell;
    }

    private static @Nullable Object fillOf(TableLook.Attribute added) {
        if (added.fill().isEmpty()) {
            return LenientRows.UNKNOWN;
        }
        return added.fill().startsWith("=") ? added.fill().substring(1) : null;
    }

    private static boolean isOutOfOrder(List<String> names, int place, List<String> own, int position) {
        return IntStream.range(0, names.size()).anyMatch(other -> {
            int its = own.indexOf(names.get(other));
            return its >= 0 && (other < place) != (its < position);
        });
    }
}
