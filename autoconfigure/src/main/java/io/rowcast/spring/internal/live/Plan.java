package io.rowcast.spring.internal.live;

import io.rowcast.Row;
import io.rowcast.Tier;
import io.rowcast.engine.QueryDescription;
import io.rowcast.engine.Request;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.mapping.MappableQuery;
import io.rowcast.spring.internal.mapping.RowMapper;
import org.springframework.core.ResolvableType;

/** A subscription that the engine has agreed to serve, and how. */
public record Plan(String id, MappableQuery query, Options options, Request request, QueryDescription description) {

    /** Whether it begins with a read, and so with the state that the read's fence sees. */
    public boolean startsFromRead() {
        return options.snapshot() || description.tier() == Tier.REREAD;
    }

    public int width() {
        return description.columns().size();
    }

    public RowMapper mapper(ResolvableType rowType) {
        return rowType.toClass() == Row.class ? RowMapper.UNMAPPED : query.mapper(rowType, description.columns());
    }
}
