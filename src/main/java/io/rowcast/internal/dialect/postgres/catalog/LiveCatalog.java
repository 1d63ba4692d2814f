package io.rowcast.internal.dialect.postgres.catalog;

import io.rowcast.internal.catalog.ColumnDefinition;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.OwnTables;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.ReplicaIdentity;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.type.SqlType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads a live database in five queries, on system catalogs that every role may read. */
public final class LiveCatalog {

    private static final int OLDEST_VERSION = 14;

    // An exact match wins, so only a function of a built-in number type or of a domain over one can displace another.
    private static final String SESSION_QUERY = """
            select pg_catalog.current_schemas(false)::pg_catalog.text[] as path,
                   pg_catalog.current_setting('TimeZone') as zone,
                   array(select distinct proname::pg_catalog.text from pg_catalog.pg_proc
                         where oid >= 16384 and pg_catalog.pg_function_is_visible(oid)) as functions,
                   array(select distinct p.proname::pg_catalog.text from pg_catalog.pg_proc p
                         join pg_catalog.pg_type t on t.oid in (p.proargtypes[0], p.provariadic)
                         where p.oid >= 16384 and pg_catalog.pg_function_is_visible(p.oid)
                           and t.typcategory = 'N' and (t.oid < 16384 or t.typtype = 'd')) as number_functions
            """;

    // One query, so that a table's columns, key and family come from one snapshot. Built-in functions and
    // operators have numbers below 10,000; any other might be mistaken for the built-in one of its name.
    private static final String TABLES_QUERY = """
            with recursive silent(oid) as (
                select i.inhparent from pg_catalog.pg_inherits i join pg_catalog.pg_class p on p.oid = i.inhrelid
                where p.relispartition and (p.relkind = 'f' or p.relkind = 'r' and p.relpersistence = 'u')
                union
                select i.inhparent from pg_catalog.pg_inherits i join silent s on s.oid = i.inhrelid)
            select n.nspname, c.relname, c.relkind, c.relpersistence,
                   rn.nspname as root_schema, r.relname as root_name,
                   pn.nspname as parent_schema, p.relname as parent_name, c.relreplident,
                   c.relkind <> 'p' and c.oid in (select inhparent from pg_catalog.pg_inherits) as inherited,
                   c.oid in (select oid from silent) as silent_partition,
                   a.attname, a.atttypid, a.atttypmod, a.attcollation, a.attgenerated <> '' as generated,
                   case when d.adbin::pg_catalog.text !~ ':(funcid|opno) [0-9]{5}'
                       then pg_catalog.pg_get_expr(d.adbin, d.adrelid) end as expression,
                   not a.attnotnull or (c.oid, a.attnum) in (
                       select conrelid, conkey[1] from pg_catalog.pg_constraint
                       where contype = 'n' and not convalidated and conrelid <> 0) as nullable,
                   pg_catalog.array_position(k.conkey, a.attnum) as key_position
            from pg_catalog.pg_class c
            join pg_catalog.pg_namespace n on n.oid = c.relnamespace
            left join pg_catalog.pg_class r
                on r.oid = case when c.relispartition then pg_catalog.pg_partition_root(c.oid)::pg_catalog.oid end
            left join pg_catalog.pg_namespace rn on rn.oid = r.relnamespace
            left join pg_catalog.pg_inherits h on c.relispartition and h.inhrelid = c.oid
            left join pg_catalog.pg_class p on p.oid = h.inhparent
            left join pg_catalog.pg_namespace pn on pn.oid = p.relnamespace
            left join pg_catalog.pg_constraint k on k.conrelid = c.oid and k.contype = 'p' and not k.condeferrable
            left join pg_catalog.pg_attribute a on a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped
            left join pg_catalog.pg_attrdef d on d.adrelid = c.oid and d.adnum = a.attnum and a.attgenerated <> ''
            where c.relkind in ('r', 'p', 'v', 'm', 'f') and n.nspname !~ '^pg_' and n.nspname <> 'information_schema'
            order by n.nspname, c.relname, a.attnum
            """;

    private final Map<QualifiedName, Relation> relations = new LinkedHashMap<>();
    private List<String> searchPath = List.of();
    private Set<String> usersFunctions = Set.of();
    private Set<String> usersNumberFunctions = Set.of();
    private ZoneId timeZone = ZoneOffset.UTC;

    private LiveCatalog() {}

    /** The schema as that connection sees it. Changes nothing on the connection. */
    public static DatabaseSchema read(Connection connection) throws SQLException {
        int version = connection.getMetaData().getDatabaseMajorVersion();
        if (version < OLDEST_VERSION) {
            throw ErrorCode.UNSUPPORTED_DATABASE.exception(
                    "the server is PostgreSQL " + version + ". Use version " + OLDEST_VERSION + " or later");
        }
        LiveCatalog catalog = new LiveCatalog();
        CatalogQuery.forEachRow(connection, SESSION_QUERY, catalog::readSession);
        // Tables first: whatever they use exists by the time that collations and types are read.
        CatalogQuery.forEachRow(connection, TABLES_QUERY, catalog::readColumn);
        LiveCollations collations = new LiveCollations(connection);
        LiveTypes types = new LiveTypes(connection, collations);
        return new DatabaseSchema(
                catalog.tables(types),
                types.userTypes(),
                collations.visible(),
                collations.defaultCollation(),
                catalog.usersFunctions,
                catalog.usersNumberFunctions,
                catalog.searchPath,
                catalog.timeZone,
                version);
    }

    private void readSession(ResultSet row) throws SQLException {
        searchPath = CatalogQuery.texts(row, "path");
        usersFunctions = Set.copyOf(CatalogQuery.texts(row, "functions"));
        usersNumberFunctions = Set.copyOf(CatalogQuery.texts(row, "number_functions"));
        timeZone = TimeZones.parse(row.getString("zone"));
    }

    private void readColumn(ResultSet row) throws SQLException {
        QualifiedName name = new QualifiedName(row.getString("nspname"), row.getString("relname"));
        if (OwnTables.include(name.name())) {
            return;
        }
        Relation relation = relations.get(name);
        if (relation == null) {
            String root = row.getString("root_name");
            String parent = row.getString("parent_name");
            relation = new Relation(
                    root == null ? null : new QualifiedName(row.getString("root_schema"), root),
                    parent == null ? null : new QualifiedName(row.getString("parent_schema"), parent),
                    identity(row),
                    kind(row).inexactReason(name, row.getBoolean("inherited"), row.getBoolean("silent_partition")),
                    new ArrayList<>(),
                    new TreeMap<>());
            relations.put(name, relation);
        }
        String column = row.getString("attname");
        if (column == null) {
            return;
        }
        int keyPosition = row.getInt("key_position");
        if (keyPosition > 0) {
            relation.key().put(keyPosition, relation.attributes().size());
        }
        relation.attributes()
                .add(new Attribute(
                        column,
                        row.getLong("atttypid"),
                        row.getInt("atttypmod"),
                        row.getLong("attcollation"),
                        row.getBoolean("nullable"),
                        row.getBoolean("generated"),
                        row.getString("expression")));
    }

    private static ReplicaIdentity identity(ResultSet row) throws SQLException {
        if (kind(row).isView() || kind(row) == RelationKind.FOREIGN) {
            // These have none. DDL gives them the default.
            return ReplicaIdentity.PRIMARY_KEY;
        }
        return switch (row.getString("relreplident")) {
            case "d" -> ReplicaIdentity.PRIMARY_KEY;
            case "f" -> ReplicaIdentity.FULL;
            default -> ReplicaIdentity.OTHER;
        };
    }

    private static RelationKind kind(ResultSet row) throws SQLException {
        return switch (row.getString("relkind")) {
            case "v" -> RelationKind.VIEW;
            case "m" -> RelationKind.MATERIALIZED_VIEW;
            case "f" -> RelationKind.FOREIGN;
            default -> row.getString("relpersistence").equals("u") ? RelationKind.UNLOGGED : RelationKind.TABLE;
        };
    }

    private Map<QualifiedName, TableDefinition> tables(LiveTypes types) throws SQLException {
        Map<QualifiedName, TableDefinition> tables = new LinkedHashMap<>();
        for (Map.Entry<QualifiedName, Relation> entry : relations.entrySet()) {
            Relation relation = entry.getValue();
            List<ColumnDefinition> columns = new ArrayList<>();
            for (Attribute attribute : relation.attributes()) {
                SqlType declared = types.resolve(attribute.type(), attribute.modifier(), attribute.collation());
                columns.add(new ColumnDefinition(
                        attribute.name(),
                        BuiltInTypes.ofColumn(declared),
                        attribute.nullable(),
                        attribute.generated(),
                        BuiltInTypes.dropsFields(declared) ? null : attribute.expression()));
            }
            List<Integer> key = List.copyOf(relation.key().values());
            tables.put(
                    entry.getKey(),
                    new TableDefinition(
                            entry.getKey(),
                            columns,
                            key,
                            relation.root(),
                            relation.parent(),
                            relation.identity(),
                            relation.inexactReason()));
        }
        return tables;
    }

    /** The key maps a place in the key to a position among the attributes. */
    private record Relation(
            @Nullable QualifiedName root,
            @Nullable QualifiedName parent,
            ReplicaIdentity identity,
            @Nullable String inexactReason,
            List<Attribute> attributes,
            Map<Integer, Integer> key) {}

    private record Attribute(
            String name,
            long type,
            int modifier,
            long collation,
            boolean nullable,
            boolean generated,
            @Nullable String expression) {}
}
