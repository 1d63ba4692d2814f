package io.rowcast.spring.internal.plan;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.RowcastException;
import io.rowcast.engine.AccessRules;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.Request;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.delivery.MappedChange;
import io.rowcast.spring.internal.mapping.RowMapper;
import io.rowcast.spring.internal.read.Rules;
import java.util.Set;
import org.springframework.beans.factory.BeanFactory;

/** A {@link LiveQuery} for an engine that has no database behind it. */
public record OfflineQuery(String sql, Request request, RowMapper mapper) {

    /** Refuses a query that only a database could answer. The beans have the entities, if there are any. */
    public static OfflineQuery of(LiveQuery<?> query, BeanFactory beans, Catalog catalog) {
        Translated translated = Translated.of(query, beans);
        Options options = translated.options().allowingReread(false);
        if (options.caller() != null) {
            throw new RowcastException(
                    "INVALID_OPTION",
                    "without a database, nothing says what a caller may see. End the query with asApplication()",
                    null);
        }
        String id = translated.id();
        Rules none = new Rules(AccessRules.fromDdl(catalog, ""), "", 1, Set.of());
        Request request = Planner.request(id, translated.query().query(), options, none);
        Plan plan = new Plan(
                id,
                translated.query(),
                options,
                request,
                new SubscriptionEngine(catalog).describe(request),
                false,
                0,
                1);
        return new OfflineQuery(translated.query().query().sql(), request, translated.mapper(plan));
    }

    public Change<Object> map(Change<Row> change) {
        return MappedChange.of(change, mapper);
    }
}
