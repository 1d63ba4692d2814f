package io.rowcast.internal.dialect.postgres.catalog;

import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of {@code pg_type}, from which a column's type is put together. */
final class LiveTypes {

    private static final String QUERY = """
            select t.oid, n.nspname, t.typname, t.typtype, t.typbasetype, t.typtypmod, t.typcollation,
                   case when e.typarray = t.oid then t.typelem else 0 end as element,
                   c.relkind is null or c.relkind = 'c' as standalone,
                   case when t.typtype = 'e' then array(
                       select l.enumlabel::pg_catalog.text from pg_catalog.pg_enum l
                       where l.enumtypid = t.oid order by l.enumsortorder) else '{}' end as labels
            from pg_catalog.pg_type t
            join pg_catalog.pg_namespace n on n.oid = t.typnamespace
            left join pg_catalog.pg_type e on e.oid = t.typelem
            left join pg_catalog.pg_class c on c.oid = t.typrelid
            """;

    /** The length word that PostgreSQL adds to the modifier of a text or numeric type. */
    private static final int HEADER = 4;

    private static final int ALL_INTERVAL_FIELDS = 0x7FFF;
    private static final int ANY_INTERVAL_PRECISION = 0xFFFF;

    private final Map<Long, Entry> entries = new HashMap<>();
    private final LiveCollations collations;

    LiveTypes(Connection connection, LiveCollations collations) throws SQLException {
        this.collations = collations;
        CatalogQuery.forEachRow(
                connection,
                QUERY,
                row -> entries.put(
                        row.getLong("oid"),
                        new Entry(
                                new QualifiedName(row.getString("nspname"), row.getString("typname")),
                                row.getString("typtype").equals("e") ? CatalogQuery.texts(row, "labels") : null,
                                row.getLong("typbasetype"),
                                row.getInt("typtypmod"),
                                row.getLong("typcollation"),
                                row.getLong("element"),
                                row.getBoolean("standalone"))));
    }

    /** The types that users have made, without arrays and the row types of tables. */
    Map<QualifiedName, SqlType> userTypes() throws SQLException {
        Map<QualifiedName, SqlType> types = new HashMap<>();
        for (Map.Entry<Long, Entry> each : entries.entrySet()) {
            Entry entry = each.getValue();
            if (entry.standalone()
                    && entry.element() == 0
                    && CatalogQuery.isUserSchema(entry.name().schema())) {
                types.put(entry.name(), resolve(each.getKey(), -1, entry.collation()));
            }
        }
        return types;
    }

    SqlType resolve(long oid, int modifier, long collation) throws SQLException {
        return BuiltInTypes.collated(resolve(oid, modifier), collations.byOid(collation));
    }

    private SqlType resolve(long oid, int modifier) throws SQLException {
        Entry entry = entries.get(oid);
        if (entry == null) {
            throw CatalogQuery.changedMeanwhile();
        }
        if (entry.base() != 0) {
            return resolve(entry.base(), entry.baseModifier());
        }
        if (entry.element() != 0) {
            return BuiltInTypes.arrayOf(resolve(entry.element(), modifier));
        }
        String name = entry.name().name();
        if (entry.name().schema().equals(PostgresNames.BUILT_IN_SCHEMA)) {
            return modified(BuiltInTypes.named(name).orElseGet(() -> SqlType.of(TypeKind.OTHER, name)), modifier);
        }
        String shown = BuiltInTypes.displayName(entry.name().schema(), name);
        List<String> labels = entry.labels();
        return labels == null ? SqlType.of(TypeKind.OTHER, shown) : SqlType.enumOf(shown, labels);
    }

    private static SqlType modified(SqlType type, int modifier) {
        if (modifier < 0) {
            return type;
        }
        return switch (type.kind()) {
            case VARCHAR, CHAR -> type.withModifiers(modifier - HEADER, 0);
            // The scale is the low eleven bits, with a sign.
            case NUMERIC -> type.withModifiers((modifier - HEADER) >> 16, ((modifier - HEADER) << 21) >> 21);
            case TIME, TIMESTAMP, TIMESTAMPTZ -> type.withModifiers(modifier, 0);
            case INTERVAL -> {
                int digits = modifier & ANY_INTERVAL_PRECISION;
                int precision = digits == ANY_INTERVAL_PRECISION ? SqlType.UNSET : digits;
                yield (modifier >> 16) == ALL_INTERVAL_FIELDS
                        ? type.withModifiers(precision, 0)
                        : BuiltInTypes.limitedInterval(precision);
            }
            default -> type;
        };
    }

    private record Entry(
            QualifiedName name,
            @Nullable List<String> labels,
            long base,
            int baseModifier,
            long collation,
            long element,
            boolean standalone) {}
}
