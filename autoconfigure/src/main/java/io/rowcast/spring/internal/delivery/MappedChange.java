package io.rowcast.spring.internal.delivery;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.spring.internal.mapping.RowMapper;
import org.jspecify.annotations.Nullable;

/** A change whose rows are of the listener's type. */
public record MappedChange(
        Change<Row> source, @Nullable Object row, @Nullable Object previous) implements Change<Object> {

    public static Change<Object> of(Change<Row> source, RowMapper mapper) {
        Row row = source.row();
        Row previous = source.previous();
        return new MappedChange(
                source, row == null ? null : mapper.map(row), previous == null ? null : mapper.map(previous));
    }

    @Override
    public String id() {
        return source.id();
    }

    @Override
    public String subscription() {
        return source.subscription();
    }

    @Override
    public Kind kind() {
        return source.kind();
    }

    @Override
    public Cause cause() {
        return source.cause();
    }

    @Override
    public Row key() {
        return source.key();
    }

    /** Holds no row value, because frameworks put an event's text in logs and errors. */
    @Override
    public String toString() {
        return kind() + " " + id();
    }
}
