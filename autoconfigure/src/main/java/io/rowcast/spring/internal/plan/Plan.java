package io.rowcast.spring.internal.plan;

import io.rowcast.Row;
import io.rowcast.Tier;
import io.rowcast.engine.QueryDescription;
import io.rowcast.engine.Request;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.durable.Terms;
import io.rowcast.spring.internal.mapping.MappableQuery;
import io.rowcast.spring.internal.mapping.RowMapper;
import io.rowcast.spring.internal.read.Rules;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/**
 * A subscription that the engine has agreed to serve, and how.
 *
 * @param inspected whether only the database can answer its query
 * @param rules the digest of what its caller may read of its tables; 0 without a caller
 * @param rulesVersion under which it has been authorised
 */
public record Plan(
        String id,
        MappableQuery query,
        Options options,
        Request request,
        QueryDescription description,
        boolean inspected,
        long rules,
        long rulesVersion) {

    /** Whether its first batch begins a snapshot, as an aggregate's does unasked. */
    public boolean hasSnapshot() {
        return description.hasSnapshot();
    }

    /** Whether it begins with a state that was read, and so has no use for what was committed before. */
    public boolean startsFromRead() {
        return hasSnapshot() || description.tier() != Tier.MATCH;
    }

    /** Whether its first state, which is delivered to nobody, is made only when capture reaches its reads. */
    public boolean startsUnseenInStream() {
        return description.tier() == Tier.RETAIN && !hasSnapshot();
    }

    /** Whether the engine may keep its result already. That includes an aggregate which it often has to read again. */
    public boolean mayJoin() {
        return description.tier() != Tier.MATCH && !inspected;
    }

    /** Whether a new subscription must be told what was committed before it. A read of its own tells it that. */
    public boolean needsFence() {
        return !startsFromRead() || mayJoin();
    }

    public Terms terms(Terms.Owner owner, @Nullable String topic) {
        return new Terms(query.query(), options, owner, topic, rules);
    }

    /** For newer rules that do not affect it. */
    public Plan under(Rules newer) {
        return new Plan(id, query, options, request, description, inspected, rules, newer.version());
    }

    public int width() {
        return description.columns().size();
    }

    public RowMapper mapper(ResolvableType rowType) {
        return rowType.toClass() == Row.class ? RowMapper.UNMAPPED : query.mapper(rowType, description.columns());
    }
}
