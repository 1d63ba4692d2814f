package io.rowcast.spring.internal.mapping;

import io.rowcast.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a value from the cells of a row. One thread at a time. */
@FunctionalInterface
public interface RowMapper {

    /** Leaves the row as it is. */
    RowMapper UNMAPPED = row -> row;

    @Nullable
    Object map(Row row);

    /** The same mapper, whose failures are a {@link RowMappingException} that says what could not be made. */
    default RowMapper describedAs(String what) {
        return row -> {
            try {
                return map(row);
            } catch (RowMappingException e) {
                throw e;
            } catch (RuntimeException e) {
                throw new RowMappingException(what, e);
            }
        };
    }

    /** Applies each mapper to the row. */
    static @Nullable Object[] mapAll(List<RowMapper> mappers, Row row) {
        @Nullable Object[] values = new @Nullable Object[mappers.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = mappers.get(i).map(row);
        }
        return values;
    }
}
