package io.rowcast.spring.internal.source.slot;

import io.rowcast.engine.Column;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.postgres.TableLook;
import io.rowcast.spring.internal.setup.postgres.TableNotes;
import io.rowcast.spring.internal.source.LenientRows;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How far the cells of rows with certain column names can be taken for the catalog's columns of those names. A row that waited in
 * the slot has the names of its own time.
 */
final class Layout {

    private static final Object AS_SENT = new Object();

    /** For each of the catalog's columns. Null while all are as sent. */
    private @Nullable Object @Nullable [] substitutes;

    /** For each of them, the position up to which a cell under its name may be another's. */
    private final long[] unknownUntil;

    private final long lastUnknown;

    /**
     * @param whole whether the names are all that the table had, but for generated columns
     * @param ordered whether they are in the table's order, and not in a partition's
     */
    Layout(Table table, TableNotes notes, List<String> names, boolean whole, boolean ordered) {
        List<Column> columns = table.columns();
        List<String> own = columns.stream().map(Column::name).toList();
        List<TableLook.Attribute> live = notes.look().columns().stream()
                .filter(attribute -> !attribute.dropped())
                .toList();
        Set<String> namesakes = Namesakes.among(table, notes, names, whole, ordered);
        unknownUntil = new long[own.size()];
        for (int position = 0; position < own.size(); position++) {
            String name = own.get(position);
            TableNotes.ColumnNote note = Objects.requireNonNull(notes.columns().get(name));
            boolean named = names.contains(name);
            unknownUntil[position] = named && namesakes.contains(name) ? notes.stampedAt() : note.replacedAt();
            if (!named && whole && !columns.get(position).generated()) {
                // A new column comes last. One that a named column follows was there under another name.
                boolean isAdded = live.get(position).number() > notes.oldColumns()
                        && own.subList(0, position).containsAll(names);
                substitute(position, isAdded ? cellOf(note.fill()) : LenientRows.UNKNOWN);
            }
        }
        lastUnknown = Arrays.stream(unknownUntil).max().orElse(0);
    }

    /** Corrects a row, in the catalog's order, that was logged at this position. */
    @SuppressWarnings("ReferenceEquality") // The marker is compared by identity.
    void correct(@Nullable Object @Nullable [] row, long position) {
        if (row == null || (substitutes == null && position > lastUnknown)) {
            return;
        }
        for (int i = 0; i < row.length; i++) {
            if (position <= unknownUntil[i] && unknownUntil[i] != 0) {
                row[i] = LenientRows.UNKNOWN;
            } else if (substitutes != null && substitutes[i] != AS_SENT) {
                row[i] = substitutes[i];
            }
        }
    }

    private void substitute(int position, @Nullable Object cell) {
        if (substitutes == null) {
            substitutes = new Object[unknownUntil.length];
            Arrays.fill(substitutes, AS_SENT);
        }
        substitutes[position] = cell;
    }

    private static @Nullable Object cellOf(String fill) {
        if (fill.isEmpty()) {
            return LenientRows.UNKNOWN;
        }
        return fill.startsWith("=") ? fill.substring(1) : null;
    }
}
