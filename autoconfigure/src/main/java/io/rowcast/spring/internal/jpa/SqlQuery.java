package io.rowcast.spring.internal.jpa;

import io.rowcast.Row;
import io.rowcast.engine.Column;
import io.rowcast.engine.Query;
import io.rowcast.spring.internal.mapping.MappableQuery;
import io.rowcast.spring.internal.mapping.ResultValue;
import io.rowcast.spring.internal.mapping.RowMapper;
import io.rowcast.spring.internal.mapping.RowTypes;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.core.ResolvableType;

/**
 * SQL that the application wrote, whose rows are mapped by column name.
 *
 * @param unit asked only when a row type might be an entity
 */
public record SqlQuery(Query query, Supplier<Optional<PersistenceUnit>> unit) implements MappableQuery {

    @Override
    public ResolvableType naturalType() {
        return ResolvableType.forClass(Row.class);
    }

    @Override
    public RowMapper mapper(ResolvableType type, List<Column> columns) {
        return unit.get()
                .filter(entities -> entities.isEntity(type.toClass()))
                .map(entities -> entities.entityByColumnName(type.toClass(), columns))
                .orElseGet(() -> RowTypes.byName(type, ResultValue.cells(columns)));
    }
}
