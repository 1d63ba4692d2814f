package io.rowcast.internal.dialect.common;

import io.rowcast.Caller;
import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.ColumnDefinition;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.OwnTables;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.ReadSession;
import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Relation;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import io.rowcast.internal.type.SqlType;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads through JDBC alone. A query's columns come from the driver, and its tables from its tokens and those of the views.
 * Callers with a database role and SQL from strangers are refused.
 */
public abstract class PlainSession implements ReadSession {

    private static final Set<String> WRITES = Set.of("insert", "update", "delete", "merge", "replace");

    protected final Connection connection;
    protected final DatabaseSchema schema;
    protected final Duration timeout;

    private final String product;
    private final Dialect dialect;
    private final SyntaxRules syntax;
    private final KnownFunctions functions;

    /** @param product the database's name, for messages */
    protected PlainSession(
            String product,
            Dialect dialect,
            DatabaseSchema schema,
            KnownFunctions functions,
            Connection connection,
            Duration timeout) {
        if (timeout.isNegative() || timeout.isZero()) {
            throw new IllegalArgumentException("The timeout must be positive, but is " + timeout);
        }
        this.product = product;
        this.dialect = dialect;
        this.schema = schema;
        this.syntax = dialect.expressions(schema).syntax();
        this.functions = functions;
        this.connection = connection;
        this.timeout = timeout;
    }

    /** Starts a transaction in which every statement sees the same, and tells what that is, if the database has a log. */
    protected View begin() throws SQLException {
        connection.setAutoCommit(false);
        return View.NONE;
    }

    /** Whether the rows that were just read are those of the view. */
    protected boolean isIntact() throws SQLException {
        return true;
    }

    /** Ends the transaction, however the read went. */
    protected void end() throws SQLException {
        if (!connection.getAutoCommit()) {
            connection.rollback();
        }
    }

    /** The text of a cell, as the dialect's {@link ValueRules#parse} reads it. */
    protected abstract @Nullable String text(ResultSet row, int column) throws SQLException;

    protected abstract SqlType type(ResultSetMetaData columns, int column) throws SQLException;

    protected String label(ResultSetMetaData columns, int column) throws SQLException {
        return columns.getColumnLabel(column);
    }

    /** A view's query; null for a table. */
    protected abstract @Nullable String definition(TableDefinition relation) throws SQLException;

    /**
     * The refusal that an error stands for.
     *
     * @param running whether rows may have been read, whose values it must not show
     * @throws SQLException the same error, if it is a fault of the connection
     */
    protected abstract RowcastException refusal(SQLException error, boolean running) throws SQLException;

    /** Whether a read that failed so only met a lock or a change of the schema, and should be tried again. */
    protected boolean isPassing(SQLException error) {
        return false;
    }

    protected void bind(PreparedStatement statement, int number, @Nullable String text) throws SQLException {
        statement.setString(number, text);
    }

    protected PreparedStatement prepare(String sql) throws SQLException {
        return connection.prepareStatement(sql);
    }

    /** A statement that has the columns of a query. */
    protected String described(String sql) {
        return sql;
    }

    protected ResultSetMetaData columns(PreparedStatement described) throws SQLException {
        return described.getMetaData();
    }

    /** Refuses a table whose changes cannot be captured. */
    protected void requireCaptured(TableDefinition table) {
        String obstacle = table.inexactReason();
        if (obstacle != null) {
            throw ErrorCode.UNSUPPORTED_TABLE.exception(obstacle);
        }
    }

    @Override
    public View view() throws SQLException {
        return View.NONE;
    }

    @Override
    public Description describe(String sql, List<@Nullable String> binds) throws SQLException {
        List<Token> tokens = syntax.tokensWithoutPlaceholders(sql);
        requireOnlyReads(tokens);
        try (PreparedStatement statement = prepare(described(sql))) {
            bindAll(statement, binds);
            ResultSetMetaData columns = columns(statement);
            List<String> names = new ArrayList<>();
            List<SqlType> types = new ArrayList<>();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                names.add(label(columns, i));
                types.add(type(columns, i));
            }
            return new Description(names, types, relations(tokens));
        } catch (SQLException e) {
            throw refusal(e, false);
        } finally {
            end();
        }
    }

    /** The tables and views that a query names, at any depth of views. */
    protected final List<Relation> relations(List<Token> query) throws SQLException {
        Map<QualifiedName, Relation> found = new LinkedHashMap<>();
        Deque<List<Token>> texts = new ArrayDeque<>(List.of(query));
        while (!texts.isEmpty()) {
            List<Token> tokens = texts.remove();
            for (Map.Entry<Integer, Integer> place :
                    new TableNames(tokens, dialect).names().entrySet()) {
                TableDefinition table = table(tokens.subList(place.getKey(), place.getValue()));
                if (table == null || found.containsKey(table.name())) {
                    continue;
                }
                String definition = definition(table);
                if (definition == null) {
                    requireCaptured(table);
                } else {
                    List<Token> view = syntax.tokensWithoutPlaceholders(definition);
                    requireOnlyReads(view);
                    texts.add(view);
                }
                List<String> columns =
                        table.columns().stream().map(ColumnDefinition::name).toList();
                found.put(table.name(), new Relation(table.name(), table.name(), false, false, columns, definition));
            }
        }
        return List.copyOf(found.values());
    }

    /** Null for {@code dual}. */
    private @Nullable TableDefinition table(List<Token> written) {
        int last = written.size() - 1;
        String name = dialect.storedName(written.get(last).text());
        String qualifier =
                last < 2 ? null : dialect.storedName(written.get(last - 2).text());
        TableDefinition table = schema.table(qualifier, name).orElse(null);
        if (table != null || name.equalsIgnoreCase("dual")) {
            return table;
        }
        String whole = qualifier == null ? name : qualifier + "." + name;
        throw OwnTables.includeInAnyCase(name)
                ? OwnTables.refusal(whole)
                : ErrorCode.UNKNOWN_TABLE.exception("the query reads " + whole + ", which is a system or temporary"
                        + " table, or one that the database did not have when its catalog was read");
    }

    private static void requireOnlyReads(List<Token> tokens) {
        for (int i = 0; i < tokens.size(); i++) {
            String word = Tokens.keyword(tokens, i);
            String next = Tokens.keyword(tokens, i + 1);
            boolean locks = (word.equals("for") && (next.equals("update") || next.equals("share")))
                    || (word.equals("lock") && next.equals("in"));
            boolean writes =
                    (word.equals("table") && next.equals("(") && WRITES.contains(Tokens.keyword(tokens, i + 2)))
                            || (word.equals("next") && next.equals("value"));
            if (locks || writes) {
                throw ErrorCode.INVALID_SQL.exception("a subscription only reads, but the query "
                        + (locks ? "locks rows. Leave out FOR UPDATE and FOR SHARE" : "changes a table or a sequence"));
            }
        }
    }

    @Override
    public Calls calls(List<List<Token>> texts, List<@Nullable String> binds) {
        return functions.in(texts, binds, dialect, schema);
    }

    @Override
    public boolean read(
            String sql,
            List<@Nullable String> binds,
            boolean timedAsWhole,
            Predicate<View> begin,
            Predicate<@Nullable String[]> rows)
            throws SQLException {
        try {
            return begin.test(begin()) && fetch(sql, binds, timedAsWhole, rows) && isIntact();
        } catch (SQLException e) {
            if (isPassing(e)) {
                return false;
            }
            throw refusal(e, true);
        } finally {
            end();
        }
    }

    protected final boolean fetch(
            String sql, List<@Nullable String> binds, boolean timedAsWhole, Predicate<@Nullable String[]> sink)
            throws SQLException {
        ReadTimer timer = new ReadTimer(timeout);
        try (PreparedStatement statement = prepare(sql)) {
            bindAll(statement, binds);
            ResultSet rows = statement.executeQuery();
            int columns = rows.getMetaData().getColumnCount();
            while (rows.next()) {
                @Nullable String[] row = new String[columns];
                for (int i = 0; i < columns; i++) {
                    row[i] = text(rows, i + 1);
                }
                if (timedAsWhole) {
                    timer.check();
                }
                if (!sink.test(row)) {
                    return false;
                }
            }
            return true;
        }
    }

    private void bindAll(PreparedStatement statement, List<@Nullable String> binds) throws SQLException {
        for (int i = 0; i < binds.size(); i++) {
            bind(statement, i + 1, binds.get(i));
        }
    }

    /** No query can read a caller's settings, so they change nothing. */
    @Override
    public ReadSession as(Caller caller) {
        if (caller.role() != null) {
            throw ErrorCode.ACCESS_DENIED.exception(NoRowSecurity.denial(product));
        }
        return this;
    }

    @Override
    public Optional<QualifiedName> checkUntrusted(List<Token> query, Set<QualifiedName> readable, SyntaxRules rules) {
        throw ErrorCode.NOT_ALLOWED.exception("Rowcast cannot tell on " + product
                + " that SQL from a client is harmless. Declare the query in the application");
    }

    @Override
    public String accessStamp() {
        return "";
    }

    @Override
    public String role() throws SQLException {
        return Objects.toString(connection.getMetaData().getUserName(), "");
    }
}
