package io.rowcast.internal.dialect.postgres.catalog;

import io.rowcast.internal.type.Collation;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A database's collations, and its default one. */
final class LiveCollations {

    // The columns that name a provider and its locale differ between versions, so they are read through JSON.
    private static final String DEFAULT_QUERY = """
            select '' as name, true as deterministic,
                   coalesce(j ->> 'datlocprovider', 'c') as provider,
                   coalesce(j ->> 'datlocale', j ->> 'daticulocale', j ->> 'datcollate') as sorting,
                   j ->> 'datctype' as letters,
                   pg_catalog.getdatabaseencoding() = 'UTF8' as utf8
            from pg_catalog.pg_database d, pg_catalog.to_jsonb(d) j
            where d.datname = pg_catalog.current_database()
            """;

    private static final String NAMED_QUERY = """
            select c.oid, c.collname as name, c.collisdeterministic as deterministic, c.collprovider as provider,
                   coalesce(j ->> 'colllocale', j ->> 'colliculocale', j ->> 'collcollate', '') as sorting,
                   coalesce(j ->> 'collctype', '') as letters,
                   pg_catalog.getdatabaseencoding() = 'UTF8' as utf8,
                   pg_catalog.pg_collation_is_visible(c.oid) as visible
            from pg_catalog.pg_collation c, pg_catalog.to_jsonb(c) j
            """;

    private static final String DEFAULT_PROVIDER = "d";

    private final Map<Long, Collation> byOid = new HashMap<>();
    private final Map<String, Collation> visible = new HashMap<>();

    LiveCollations(Connection connection) throws SQLException {
        CatalogQuery.forEachRow(
                connection, DEFAULT_QUERY, row -> visible.put("default", describe(row.getString("sorting"), row)));
        CatalogQuery.forEachRow(connection, NAMED_QUERY, row -> {
            if (!row.getString("provider").equals(DEFAULT_PROVIDER)) {
                Collation collation = describe(row.getString("name"), row);
                byOid.put(row.getLong("oid"), collation);
                if (row.getBoolean("visible")) {
                    visible.putIfAbsent(collation.name(), collation);
                }
            }
        });
    }

    Collation defaultCollation() {
        return Objects.requireNonNull(visible.get("default"));
    }

    /** Those that a bare name reaches. */
    Map<String, Collation> visible() {
        return visible;
    }

    /** Null for the default, and for none. */
    @Nullable
    Collation byOid(long oid) {
        return byOid.get(oid);
    }

    private static Collation describe(String name, ResultSet row) throws SQLException {
        boolean deterministic = row.getBoolean("deterministic");
        return row.getBoolean("utf8")
                ? Locales.describe(
                        name,
                        row.getString("provider"),
                        row.getString("sorting"),
                        row.getString("letters"),
                        deterministic)
                : Locales.opaque(name, deterministic);
    }
}
