package io.rowcast.internal.dialect.postgres.read;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.dialect.ParameterRefusal;
import io.rowcast.internal.dialect.ReadSession.Description;
import io.rowcast.internal.dialect.ReadSession.Relation;
import io.rowcast.internal.dialect.postgres.catalog.PostgresTypeNames;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Has the server parse a query, and sees which relations that locked. Parsing expands views but plans nothing, so no table
 * is pruned away.
 */
final class Describer {

    private static final Set<String> UNTYPED_PARAMETER = Set.of("42P18", "42P08");
    private static final Set<String> EXPRESSIONS_DIFFER = Set.of("42803", "42P10");
    private static final Pattern PARAMETER = Pattern.compile("\\$(\\d{1,5})");

    /** In a quoted string or name, a question mark is itself. */
    private static final Pattern QUOTED_OR_MARK = Pattern.compile("'[^']*+'|\"[^\"]*+\"|\\?");

    // It names no relation, not even the view pg_locks, so every lock that it finds is the query's.
    private static final String LOCKS = """
            select coalesce(pg_catalog.array_agg(relation), '{}'), pg_catalog.bool_or(mode <> 'AccessShareLock')
            from pg_catalog.pg_lock_status() where pid = pg_catalog.pg_backend_pid() and locktype = 'relation'
            """;

    // A partition's changes arrive as its root's, so one that was not named matters only if it has none.
    private static final String RELATIONS = """
            with recursive reached(oid, inherited) as (
                select pg_catalog.unnest(?::pg_catalog.oid[]), false
                union
                select i.inhrelid, true from pg_catalog.pg_inherits i join reached r on r.oid = i.inhparent)
            select n.nspname, c.relname, c.relkind, c.relpersistence, r.inherited,
                   c.relkind = 'r' and exists(select from pg_catalog.pg_inherits where inhparent = c.oid) as parent,
                   (select array[pn.nspname, p.relname]::pg_catalog.text[] from pg_catalog.pg_class p
                    join pg_catalog.pg_namespace pn on pn.oid = p.relnamespace
                    where c.relispartition and p.oid = pg_catalog.pg_partition_root(c.oid)) as root,
                   array(select a.attname::pg_catalog.text from pg_catalog.pg_attribute a
                         where a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped order by a.attnum) as columns,
                   case when c.relkind = 'v' then pg_catalog.pg_get_viewdef(c.oid, true) end as definition
            from reached r
            join pg_catalog.pg_class c on c.oid = r.oid
            join pg_catalog.pg_namespace n on n.oid = c.relnamespace
            where c.relkind in ('r', 'p', 'v', 'm', 'f', 'S', 't')
                and not (r.inherited and c.relispartition and c.relkind <> 'f' and c.relpersistence = 'p')
            order by c.relkind <> 'v', n.nspname, c.relname, r.inherited
            """;

    private final Transactions transactions;
    private final DatabaseSchema schema;

    Describer(Transactions transactions, DatabaseSchema schema) {
        this.transactions = transactions;
        this.schema = schema;
    }

    Description describe(String sql, List<@Nullable String> binds) throws SQLException {
        return transactions.run(false, () -> {
            try (Statement statement = transactions.connection().createStatement()) {
                statement.execute(Transactions.LIMIT_LOCK_WAITS);
            }
            parse(sql, binds);
            List<Relation> relations = transactions.rows(RELATIONS, List.of(lockedRelations()), Describer::relation);
            List<String> names = names(sql, binds);
            return new Description(names, types(sql, binds, names.size()), relations);
        });
    }

    /** This also has the server check the binds and the privileges. It reads no row. */
    private List<String> names(String sql, List<@Nullable String> binds) throws SQLException {
        String empty = "select * from (" + sql + ") as q where false";
        try (PreparedStatement statement = Driver.prepare(transactions.connection(), empty, binds);
                ResultSet none = statement.executeQuery()) {
            ResultSetMetaData columns = none.getMetaData();
            List<String> names = new ArrayList<>();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                names.add(columns.getColumnLabel(i));
            }
            return names;
        }
    }

    private void parse(String sql, List<@Nullable String> binds) throws SQLException {
        try (PreparedStatement statement = Driver.prepare(transactions.connection(), sql, binds)) {
            // Unlike getMetaData, this parses anew each time, and leaves no statement on the server.
            statement.getParameterMetaData();
        } catch (SQLException e) {
            String state = Objects.toString(e.getSQLState(), "");
            Matcher parameter = PARAMETER.matcher(Driver.serverError(e).message());
            if (UNTYPED_PARAMETER.contains(state) && parameter.find()) {
                throw new ParameterRefusal(Refusals.of(e, false), Integer.parseInt(parameter.group(1)));
            }
            if (EXPRESSIONS_DIFFER.contains(state)) {
                throw new ParameterRefusal(Refusals.of(e, false), ParameterRefusal.MUST_BE_SHARED);
            }
            throw e;
        }
    }

    private String lockedRelations() throws SQLException {
        return transactions
                .rows(LOCKS, List.of(), row -> {
                    if (row.getBoolean(2)) {
                        throw ErrorCode.INVALID_SQL.exception("a subscription only reads, but the query writes or"
                                + " locks rows. Leave out FOR UPDATE and FOR SHARE, in its views too");
                    }
                    return row.getString(1);
                })
                .get(0);
    }

    private List<SqlType> types(String sql, List<@Nullable String> binds, int count) throws SQLException {
        StringJoiner typeNames = new StringJoiner(", ");
        StringJoiner columns = new StringJoiner(", ", "(", ")").setEmptyValue("");
        for (int i = 0; i < count; i++) {
            typeNames.add("pg_catalog.format_type(pg_catalog.pg_typeof(c" + i + "), -1)");
            columns.add("c" + i);
        }
        String probe =
                "select " + typeNames + " from (select) as one left join (" + sql + ") as q" + columns + " on false";
        return transactions
                .rows(probe, binds, row -> {
                    List<SqlType> types = new ArrayList<>();
                    for (int i = 1; i <= count; i++) {
                        types.add(type(row.getString(i)));
                    }
                    return types;
                })
                .get(0);
    }

    private SqlType type(String name) {
        return PostgresTypeNames.resolve(name, schema).orElseGet(() -> SqlType.of(TypeKind.OTHER, name));
    }

    private static Relation relation(ResultSet row) throws SQLException {
        QualifiedName name = new QualifiedName(row.getString("nspname"), row.getString("relname"));
        String obstacle = obstacle(name, row.getString("relkind"), row.getString("relpersistence"));
        if (obstacle != null) {
            throw ErrorCode.UNSUPPORTED_TABLE.exception("the query reads " + name + ", " + obstacle);
        }
        List<String> root = Transactions.texts(row, "root");
        String definition = row.getString("definition");
        return new Relation(
                name,
                root.isEmpty() ? name : new QualifiedName(root.get(0), root.get(1)),
                row.getBoolean("inherited"),
                row.getBoolean("parent"),
                Transactions.texts(row, "columns"),
                definition == null ? null : withMarksDoubled(definition));
    }

    private static String withMarksDoubled(String sql) {
        return QUOTED_OR_MARK.matcher(sql).replaceAll(found -> found.group().equals("?") ? "??" : "$0");
    }

    private static @Nullable String obstacle(QualifiedName name, String kind, String persistence) {
        if (persistence.equals("t")) {
            return "a temporary table, whose changes are not in the log. Use an ordinary table";
        }
        if (name.schema().startsWith("pg_") || name.schema().equals("information_schema")) {
            return "a system catalog, whose changes are not streamed. Poll it instead";
        }
        return switch (kind) {
            case "m" -> "a materialized view, whose refreshes are not streamed. Subscribe to its query instead";
            case "f" -> "a foreign table, whose changes are not in this database's log. Subscribe in its own database";
            case "S" -> "a sequence, whose changes are not streamed. Read the column that it fills instead";
            default ->
                persistence.equals("u")
                        ? "an unlogged table, whose changes are not in the log. Use ALTER TABLE ... SET LOGGED"
                        : null;
        };
    }
}
