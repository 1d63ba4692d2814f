package io.rowcast.spring.internal.http;

import java.util.Map;

/** What the routes under {@code /rowcast} allow, as the {@code rowcast.http} properties describe it. */
public record RouteSettings(
        boolean allowAnonymous,
        boolean allowSql,
        int maxRequestBytes,
        Map<String, NamedQuery> queries,
        DurableSettings durable) {}
