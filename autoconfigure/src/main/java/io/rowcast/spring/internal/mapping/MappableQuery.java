package io.rowcast.spring.internal.mapping;

import io.rowcast.engine.Column;
import io.rowcast.engine.Query;
import java.util.List;
import org.springframework.core.ResolvableType;

/** A query that is ready for the engine, and what its rows can be made into. */
public interface MappableQuery {

    Query query();

    /** The row type where none is asked for: the one entity, object or scalar that is selected, or else {@link Row}. */
    ResolvableType naturalType();

    /** The row type that a caller's code was compiled against, which for a Criteria query may be a tuple or an array. */
    default ResolvableType declaredType() {
        return naturalType();
    }

    /**
     * Prepares the mapping to a type other than {@link Row}.
     *
     * @param columns the result's columns, as the engine describes them
     * @throws RowcastException if the result does not fit the type
     */
    RowMapper mapper(ResolvableType type, List<Column> columns);
}
