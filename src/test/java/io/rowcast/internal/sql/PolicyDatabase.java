package io.rowcast.internal.sql;

import io.rowcast.Caller;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.RowRule;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.dialect.postgres.PostgresDialect;
import io.rowcast.internal.index.Filter;
import io.rowcast.internal.index.Term;
import io.rowcast.internal.plan.FoldedRule;
import io.rowcast.internal.sql.bind.Lists;
import io.rowcast.internal.template.Binder;
import io.rowcast.internal.template.Lifted;
import io.rowcast.internal.template.Templates;
import io.rowcast.internal.type.SqlArray;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.vm.Frame;
import io.rowcast.internal.vm.Node;
import io.rowcast.internal.vm.Truths;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A real database whose table {@code docs} has row security, with a connection for each caller. */
final class PolicyDatabase implements AutoCloseable {

    final Analyzer analyzer;
    final TableDefinition docs;

    private final String name = ThrowawayPostgres.shared().createDatabase();
    private final Connection owner = ThrowawayPostgres.shared().connect(name);
    private final Map<Caller, Connection> connections = new HashMap<>();
    private final DatabaseSchema schema;
    private final ValueRules values;
    private final List<RowRule.Function> functions = new ArrayList<>();
    private final List<Object[]> rows = new ArrayList<>();

    PolicyDatabase() throws SQLException {
        ThrowawayPostgres.shared().execute(name, resource("policy-schema.sql"));
        PostgresDialect dialect = new PostgresDialect();
        schema = dialect.read(owner);
        analyzer = new Analyzer(dialect, schema);
        values = dialect.values(schema);
        docs = analyzer.table("docs");
        for (List<String> function : run(owner, """
                select pronamespace::regnamespace, proname, pg_function_is_visible(p.oid), prorettype::regtype,
                       case when lanname = 'sql' and pronargs = 0 and not prosecdef
                            then coalesce(pg_get_function_sqlbody(p.oid), prosrc) end
                from pg_proc p join pg_language l on l.oid = prolang
                where pronamespace::regnamespace::text in ('public', 'auth')""")) {
            functions.add(new RowRule.Function(
                    new QualifiedName(function.get(0), function.get(1)),
                    function.get(2).equals("t"),
                    function.get(4),
                    function.get(3)));
        }
        for (List<String> texts : run(owner, "select * from docs order by id")) {
            Object[] row = new Object[texts.size()];
            for (int i = 0; i < row.length; i++) {
                row[i] = texts.get(i) == null
                        ? null
                        : values.parse(docs.columns().get(i).type(), texts.get(i));
            }
            rows.add(row);
        }
    }

    static String resource(String file) {
        try (InputStream in = PolicyDatabase.class.getResourceAsStream(file)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    RowRule rule(List<String> permissive, List<String> restrictive) {
        return new RowRule(
                permissive, restrictive, functions, List.copyOf(schema.tables().keySet()), null);
    }

    /** The same policies, with their functions and tables, as they are read from DDL. */
    RowRule throughDdl(RowRule rule) {
        StringBuilder ddl = new StringBuilder(resource("policy-schema.sql"));
        List<String> policies = Lists.concat(rule.permissive(), rule.restrictive());
        for (int i = 0; i < policies.size(); i++) {
            String kind = i < rule.permissive().size() ? "permissive" : "restrictive";
            ddl.append("create policy p%d on docs as %s using (%s);".formatted(i, kind, policies.get(i)));
        }
        return new PostgresDialect()
                .readAccessDdl(ddl.toString(), schema)
                .access("policy_ann", docs)
                .rule();
    }

    /** Makes these the table's policies, and returns them as the server writes them. */
    RowRule install(RowRule rule) throws SQLException {
        for (List<String> policy : run(owner, "select polname from pg_policy")) {
            run(owner, "drop policy " + policy.get(0) + " on docs");
        }
        return rule(create(rule.permissive(), "permissive"), create(rule.restrictive(), "restrictive"));
    }

    private List<String> create(List<String> policies, String kind) throws SQLException {
        for (int i = 0; i < policies.size(); i++) {
            run(owner, "create policy " + kind + i + " on docs as " + kind + " using (" + policies.get(i) + ")");
        }
        return column(owner, "select pg_get_expr(polqual, polrelid) from pg_policy where polname like '" + kind + "%'");
    }

    /** The ids that the server shows. There are none if it misses a setting. */
    List<String> shownTo(Caller caller) throws SQLException {
        try {
            return column(connection(caller), "select id from docs order by id");
        } catch (SQLException e) {
            if (e.getMessage().contains("unrecognized configuration parameter")) {
                return List.of();
            }
            throw e;
        }
    }

    /** The ids that pass a rule, with the caller's values. */
    List<String> passing(FoldedRule rule, Caller caller) throws SQLException {
        Filter filter = filter(rule, caller);
        Node program = Templates.compile(Lifted.from(rule.filter()).template(), 0);
        return rows.stream()
                .filter(row -> program.truths(new Frame().on(row, filter)) == Truths.TRUE)
                .map(row -> row[0].toString())
                .toList();
    }

    Filter filter(FoldedRule rule, Caller caller) throws SQLException {
        List<Object> binds = new ArrayList<>();
        for (FoldedRule.Parameter parameter : rule.parameters()) {
            binds.add(parameter instanceof FoldedRule.Members set ? members(set, caller) : text(parameter, caller));
        }
        Lifted lifted = Lifted.from(rule.filter());
        return new Filter(Term.of(lifted.template()), new Binder(List.of(lifted), values).bind(binds.toArray())) {};
    }

    private SqlArray members(FoldedRule.Members members, Caller caller) throws SQLException {
        List<SqlType> strings = Collections.nCopies(members.parameters().size(), SqlType.UNKNOWN);
        SqlType type = analyzer.retain(analyzer.scan(members.sql()), strings)
                .outputs()
                .get(0)
                .value()
                .type();
        String sql = members.sql().replace("??", "?");
        for (int i = strings.size(); i > 0; i--) {
            String value = text(members.parameters().get(i - 1), caller);
            sql = sql.replace("$" + i, value == null ? "null" : "'" + value + "'");
        }
        return SqlArray.of(column(connection(caller), sql).stream()
                .filter(Objects::nonNull)
                .map(text -> values.parse(type, text))
                .toList());
    }

    private static String text(FoldedRule.Parameter parameter, Caller caller) {
        return parameter instanceof FoldedRule.Setting setting
                ? caller.settings().get(setting.name())
                : caller.role();
    }

    /** A setting that a connection has once had is never unset again. */
    private Connection connection(Caller caller) throws SQLException {
        Connection connection = connections.get(caller);
        if (connection == null) {
            connection = ThrowawayPostgres.shared().connect(name);
            connections.put(caller, connection);
            run(connection, "set role " + caller.role());
            for (Map.Entry<String, String> setting : caller.settings().entrySet()) {
                run(connection, "select set_config('" + setting.getKey() + "', '" + setting.getValue() + "', false)");
            }
        }
        return connection;
    }

    private static List<String> column(Connection connection, String sql) throws SQLException {
        return run(connection, sql).stream().map(row -> row.get(0)).toList();
    }

    private static List<List<String>> run(Connection connection, String sql) throws SQLException {
        List<List<String>> result = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            ResultSet found = statement.execute(sql) ? statement.getResultSet() : null;
            while (found != null && found.next()) {
                List<String> row = new ArrayList<>();
                for (int i = 1; i <= found.getMetaData().getColumnCount(); i++) {
                    row.add(found.getString(i));
                }
                result.add(row);
            }
        }
        return result;
    }

    @Override
    public void close() throws SQLException {
        for (Connection connection : connections.values()) {
            connection.close();
        }
        owner.close();
    }
}
