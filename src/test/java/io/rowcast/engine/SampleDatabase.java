package io.rowcast.engine;

import io.rowcast.Row;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.dialect.postgres.PostgresDialect;
import io.rowcast.internal.dialect.postgres.catalog.PostgresTypeNames;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import io.rowcast.throwaway.ThrowawayPostgres;
import io.rowcast.throwaway.common.SqlAnswers;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A real PostgreSQL database with the table {@code sample}. Values pass to and from it as its own text. */
final class SampleDatabase implements AutoCloseable {

    /**
     * A query's result.
     *
     * @param raising the ids of the rows for which the database raises an error
     */
    record Answer(Map<Integer, List<@Nullable String>> rows, Set<Integer> raising) {}

    private final String name;
    private final Connection connection;
    private final List<Connection> others = new ArrayList<>();
    private final DatabaseSchema schema;
    private final ValueRules values;
    private final Catalog catalog;
    private final Map<String, SqlType> types = new HashMap<>();

    SampleDatabase(String timeZone) throws SQLException {
        this(timeZone, SampleColumn.ddl());
    }

    /** One with other tables. */
    SampleDatabase(String timeZone, String ddl) throws SQLException {
        ThrowawayPostgres server = ThrowawayPostgres.shared();
        name = server.createDatabase();
        connection = server.connect(name);
        execute("set time zone '" + timeZone + "'; set jit = off; set log_min_messages = fatal; " + ddl);
        catalog = Catalog.read(connection);
        schema = new PostgresDialect().read(connection);
        values = catalog.values();
    }

    /** The lines of a resource, without comments and blank lines. */
    static List<String> lines(String resource) {
        try (InputStream in = Objects.requireNonNull(SampleDatabase.class.getResourceAsStream(resource))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Catalog catalog() {
        return catalog;
    }

    Connection connection() {
        return connection;
    }

    String url() {
        return ThrowawayPostgres.shared().url(name);
    }

    /** Another connection, which is closed with this one. */
    Connection connect() throws SQLException {
        others.add(ThrowawayPostgres.shared().connect(name));
        return others.get(others.size() - 1);
    }

    Object parse(String type, String text) {
        return values.parse(type(type), text);
    }

    /** A result row of the engine, as the database would print it. */
    List<@Nullable String> print(Row row, List<Column> columns) {
        List<@Nullable String> printed = new ArrayList<>();
        for (Column column : columns) {
            Object value = row.get(printed.size());
            printed.add(value == null ? null : values.format(type(column.type()), value));
        }
        return printed;
    }

    /** The name and type of each result column. Throws if the database refuses the query whatever the rows. */
    List<String> describe(SampleQuery query) throws SQLException {
        try (PreparedStatement statement =
                connection.prepareStatement(query.inlined().replace("?", "??"))) {
            ResultSetMetaData columns = statement.getMetaData();
            List<String> described = new ArrayList<>();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                described.add(columns.getColumnLabel(i) + " " + type(columns.getColumnTypeName(i)));
            }
            return described;
        }
    }

    boolean raises(SampleQuery query) throws SQLException {
        return tryRows(query.inlined()).isEmpty();
    }

    /** Runs a query. If that fails, runs it on each row by itself to learn which are to blame. */
    Answer answer(SampleQuery query, Set<Integer> ids) throws SQLException {
        Optional<Map<Integer, List<@Nullable String>>> whole = tryRows(query.inlined());
        Answer answer = new Answer(whole.orElseGet(TreeMap::new), new TreeSet<>());
        for (int id : whole.isPresent() ? Set.<Integer>of() : ids) {
            tryRows("with sample as materialized (select * from sample where id = " + id + ") " + query.inlined())
                    .ifPresentOrElse(
                            answer.rows()::putAll, () -> answer.raising().add(id));
        }
        return answer;
    }

    /** The rows that a statement returns, by their first column. */
    Map<Integer, List<@Nullable String>> rows(String sql) throws SQLException {
        Map<Integer, List<@Nullable String>> rows = new TreeMap<>();
        table(sql).forEach(row -> rows.put(Integer.valueOf(row.get(0)), row));
        return rows;
    }

    /** The rows that a statement returns, in its order. */
    List<List<@Nullable String>> table(String sql) throws SQLException {
        return SqlAnswers.rows(connection, sql);
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        for (Connection other : others) {
            other.close();
        }
        connection.close();
    }

    private Optional<Map<Integer, List<@Nullable String>>> tryRows(String sql) throws SQLException {
        try {
            return Optional.of(rows(sql));
        } catch (SQLException e) {
            // Data exceptions, unsupported values and program limits are answers about a row. Others are not.
            if (Set.of("22", "0A", "54").contains(e.getSQLState().substring(0, 2))) {
                return Optional.empty();
            }
            throw new SQLException(sql, e);
        }
    }

    private SqlType type(String typeName) {
        return types.computeIfAbsent(
                typeName,
                written -> PostgresTypeNames.resolve(written.replaceFirst("^_(.*)", "$1[]"), schema)
                        .orElseGet(() -> SqlType.of(TypeKind.OTHER, written)));
    }
}
