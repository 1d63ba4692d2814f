package io.rowcast.spring.internal.kafka;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.engine.Column;
import io.rowcast.spring.internal.json.ChangeJson;
import java.io.Serial;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives the changes of one layout some of their columns as a key, in place of the result's own. Immutable. */
final class ChosenKey {

    private final List<String> names;
    private final int[] positions;
    private final List<Column> columns;

    ChosenKey(List<String> names, List<Column> ofRows) {
        this.names = names;
        this.positions = positions(names, ofRows);
        this.columns = Arrays.stream(positions).mapToObj(ofRows::get).toList();
    }

    /** Refuses with {@link Missing} if the rows lack one of these names. */
    static int[] positions(List<String> names, List<Column> ofRows) {
        List<String> members = new ChangeJson(ofRows).columnNames();
        for (String name : names) {
            if (!members.contains(name)) {
                throw new Missing("its kafka.key has '" + name + "', which is none of its columns " + members);
            }
        }
        return names.stream().mapToInt(members::indexOf).toArray();
    }

    List<Column> columns() {
        return columns;
    }

    /**
     * An update of the key becomes a delete and an insert. Deletes come first, since another row may have taken their key: a
     * batch is a transaction's net effect, and not in the order of its statements.
     */
    List<Change<Row>> applyTo(List<Change<Row>> changes) {
        List<Change<Row>> all = new ArrayList<>();
        List<Change<Row>> staying = new ArrayList<>();
        for (Change<Row> change : changes) {
            Row row = change.row();
            Row previous = change.previous();
            if (row == null) {
                all.addAll(staying);
                staying.clear();
                all.add(change);
            } else if (previous != null && differ(previous, row)) {
                all.add(keyed(change, change.id() + "/old-key", Change.Kind.DELETED, previous, null));
                staying.add(keyed(change, change.id(), Change.Kind.INSERTED, row, null));
            } else {
                (change.kind() == Change.Kind.DELETED ? all : staying)
                        .add(keyed(change, change.id(), change.kind(), row, previous));
            }
        }
        all.addAll(staying);
        return all;
    }

    private boolean differ(Row previous, Row row) {
        return Arrays.stream(positions)
                .anyMatch(position -> !Objects.deepEquals(cell(previous, position), cell(row, position)));
    }

    private Change<Row> keyed(Change<Row> of, String id, Change.Kind kind, Row row, @Nullable Row previous) {
        return new Keyed(id, of.subscription(), kind, of.cause(), new Key(row), row, previous);
    }

    private @Nullable Object cell(Row row, int position) {
        if (!ChangeJson.has(row, position)) {
            throw new Missing("the source has not sent the old values of its kafka.key " + names);
        }
        return row.get(position);
    }

    /** Its message has names, and no value. */
    static final class Missing extends RuntimeException {

        @Serial
        private static final long serialVersionUID = 1;

        Missing(String message) {
            super(message);
        }
    }

    private record Keyed(
            String id,
            String subscription,
            Change.Kind kind,
            Change.Cause cause,
            Row key,
            Row row,
            @Nullable Row previous)
            implements Change<Row> {}

    private final class Key implements Row {

        private final Row row;

        Key(Row row) {
            this.row = row;
        }

        @Override
        public @Nullable Object get(String name) {
            return row.get(name);
        }

        @Override
        public <T> @Nullable T get(String name, Class<T> type) {
            return row.get(name, type);
        }

        @Override
        public @Nullable Object get(int position) {
            return cell(row, positions[position]);
        }

        @Override
        public List<String> columns() {
            return names;
        }
    }
}
