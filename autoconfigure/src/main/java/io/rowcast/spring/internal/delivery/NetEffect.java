package io.rowcast.spring.internal.delivery;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What several batches of writes do to a result together: each key once, in the order first touched. */
public final class NetEffect {

    private final Map<Long, Change<Row>> changes = new LinkedHashMap<>();

    /** Of each key's last change. Only equal rows of a table without a key have several. */
    private final Map<Row, Long> places = new HashMap<>();

    private long nextPlace;

    /** Whether it is of writes alone. Any other cause says more than a difference would. */
    public static boolean takes(ChangeBatch<Row> batch) {
        return batch.changes().stream()
                .allMatch(change -> change.cause() == Change.Cause.WRITE && change.kind() != Change.Kind.RESET);
    }

    /** The most changes that it would have with this batch. */
    long sizeWith(ChangeBatch<Row> batch) {
        return changes.size()
                + batch.changes().stream()
                        .filter(change -> placeOfPartner(change) == null)
                        .count();
    }

    void add(ChangeBatch<Row> batch) {
        for (Change<Row> change : batch.changes()) {
            Long place = placeOfPartner(change);
            if (place == null) {
                places.put(change.key(), nextPlace);
                changes.put(nextPlace++, change);
            } else if (changes.computeIfPresent(place, (same, first) -> both(first, change)) == null) {
                places.remove(change.key());
            }
        }
    }

    List<Change<Row>> changes() {
        return List.copyOf(changes.values());
    }

    private @Nullable Long placeOfPartner(Change<Row> next) {
        Long place = places.get(next.key());
        Change<Row> last = place == null ? null : changes.get(place);
        return last != null && (last.kind() == Change.Kind.DELETED) == (next.kind() == Change.Kind.INSERTED)
                ? place
                : null;
    }

    /** Null if the row is as it was before the first. */
    private static @Nullable Change<Row> both(Change<Row> first, Change<Row> last) {
        Row before = first.kind() == Change.Kind.DELETED ? first.row() : first.previous();
        Row after = last.kind() == Change.Kind.DELETED ? null : last.row();
        if (Objects.equals(before, after)) {
            return null;
        }
        if (before == null || after == null) {
            return before == null
                    ? new Netted(last.id(), last.subscription(), Change.Kind.INSERTED, last.key(), after, null)
                    : new Netted(last.id(), last.subscription(), Change.Kind.DELETED, last.key(), before, null);
        }
        return new Netted(last.id(), last.subscription(), Change.Kind.UPDATED, last.key(), after, before);
    }

    private record Netted(
            String id,
            String subscription,
            Kind kind,
            Row key,
            @Nullable Row row,
            @Nullable Row previous) implements Change<Row> {

        @Override
        public Cause cause() {
            return Cause.WRITE;
        }

        /** Holds no row value, because frameworks put an event's text in logs and errors. */
        @Override
        public String toString() {
            return kind + " " + id;
        }
    }
}
