package io.rowcast.spring.internal.source.slot;

import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.postgres.TableLook.Attribute;
import io.rowcast.spring.internal.setup.postgres.TableNotes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds the columns whose name may have been another's when a row was logged. Only those that have been altered lately can have
 * exchanged names, and columns never change their order. So a cell is its name's if no other column can stand in its place.
 */
final class Namesakes {

    private final Table table;
    private final int oldColumns;
    private final List<String> names;
    private final boolean whole;
    private final Set<String> doubtful = new HashSet<>();

    private Namesakes(Table table, int oldColumns, List<String> names, boolean whole) {
        this.table = table;
        this.oldColumns = oldColumns;
        this.names = names;
        this.whole = whole;
    }

    /** The arguments are a {@link Layout}'s. */
    static Set<String> among(Table table, TableNotes notes, List<String> names, boolean whole, boolean ordered) {
        Namesakes found = new Namesakes(table, notes.oldColumns(), names, whole);
        List<Attribute> altered = new ArrayList<>();
        int from = 0;
        for (Attribute column : notes.look().columns()) {
            int place = column.dropped() || !ordered ? -1 : names.indexOf(column.name());
            if (!column.settled()) {
                altered.add(column);
            } else if (place >= 0) {
                found.judge(altered, from, place);
                altered.clear();
                from = place + 1;
            }
        }
        if (ordered) {
            found.judge(altered, from, names.size());
        } else if (altered.size() > 1) {
            altered.forEach(column -> found.doubtful.add(column.name()));
        }
        return found.doubtful;
    }

    /** Takes the altered columns between two that are not, and the places of the cells between those two. */
    private void judge(List<Attribute> altered, int from, int to) {
        int leastBefore = 0;
        int leastAfter = (int) altered.stream().filter(this::isInEveryRow).count();
        for (int i = 0; i < altered.size(); i++) {
            Attribute column = altered.get(i);
            int before = names.indexOf(column.name()) - from;
            int after = to - from - before - 1;
            int later = altered.size() - i - 1;
            int own = mayBeLeftOut(column) ? 0 : 1;
            boolean fits = before >= leastBefore && before <= i && after >= 0 && after <= later;
            boolean mayBeEarlier = before < i && after >= leastAfter;
            boolean mayBeLater = before >= leastBefore + own && after < later;
            if (!fits || mayBeEarlier || mayBeLater) {
                doubtful.add(column.name());
            }
            leastBefore += own;
            leastAfter -= isInEveryRow(column) ? 1 : 0;
        }
    }

    /** Of a row that has a later column. */
    private boolean mayBeLeftOut(Attribute column) {
        return !whole
                || column.dropped()
                || table.columns().stream()
                        .anyMatch(own -> own.generated() && own.name().equals(column.name()));
    }

    private boolean isInEveryRow(Attribute column) {
        return column.number() <= oldColumns && !mayBeLeftOut(column);
    }
}
