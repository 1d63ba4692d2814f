package io.rowcast.internal.dialect.postgres.value;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.error.EvaluationException;
import io.rowcast.internal.type.Collation;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A session on a real server that evaluates one expression over many rows, to compare Rowcast's answers with. */
public final class ServerAnswers implements AutoCloseable {

    public static final SqlType MOOD = SqlType.enumOf("mood", List.of("sad", "ok", "happy"));

    private static final String RAISES = "raises";
    private static final String NOT_REPRODUCED = "not reproduced";
    private static final int SHOWN = 4;

    private final Connection connection;
    private final DatabaseSchema schema;
    private final PostgresValues values;
    private final List<String> differences = new ArrayList<>();

    public ServerAnswers(String zone) throws SQLException {
        connection =
                ThrowawayPostgres.shared().connect(ThrowawayPostgres.shared().createDatabase());
        execute("set time zone '" + zone + "'; set jit = off; create type mood as enum ('sad', 'ok', 'happy')");
        schema = schema(zone, connection.getMetaData().getDatabaseMajorVersion());
        values = new PostgresValues(schema);
    }

    public static DatabaseSchema schema(String zone, int version) {
        return new DatabaseSchema(
                Map.of(), Map.of(), Map.of(), Collation.C, Set.of(), Set.of(), List.of(), ZoneId.of(zone), version);
    }

    public DatabaseSchema schema() {
        return schema;
    }

    public PostgresValues values() {
        return values;
    }

    /** What {@link #compare} has found, a few for each expression. */
    public List<String> differences() {
        return differences;
    }

    /** The type as written in SQL, with its modifiers. */
    public static String sql(SqlType type) {
        if (type.kind() == TypeKind.ARRAY) {
            return sql(type.elementType()) + "[]";
        }
        String name = switch (type.kind()) {
            case CHAR -> "bpchar";
            case TIME, TIMESTAMP, TIMESTAMPTZ -> type.kind().name();
            default -> type.name();
        };
        String scale = type.kind() == TypeKind.NUMERIC ? "," + type.scale() : "";
        return type.precision() == SqlType.UNSET ? name : name + "(" + type.precision() + scale + ")";
    }

    /** The SQL for a row's text at a position, read as a type. */
    public static String argument(int position, SqlType type) {
        return "(a[" + (position + 1) + "]::" + sql(type) + ")";
    }

    /**
     * Notes each row for which the two answers print differently, or only one raises.
     *
     * @return the rows that Rowcast declined, saying that it does not reproduce them
     */
    public List<List<String>> compare(
            String expression, SqlType result, List<List<String>> rows, Function<List<String>, @Nullable Object> ours)
            throws SQLException {
        List<String> expected = answers(expression, rows);
        List<List<String>> declined = new ArrayList<>();
        int found = 0;
        for (int i = 0; i < rows.size(); i++) {
            List<String> row = rows.get(i);
            String actual = answer(result, () -> ours.apply(row));
            if (actual.equals(NOT_REPRODUCED)) {
                declined.add(row);
            } else if (!actual.equals(expected.get(i)) && found++ < SHOWN) {
                differences.add("%n%s for %.200s: server %.200s, Rowcast %.200s"
                        .formatted(expression, row, expected.get(i), actual));
            }
        }
        return declined;
    }

    /** The first column of a query, as text. */
    public List<String> column(String query, Object... binds) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            for (int i = 0; i < binds.length; i++) {
                statement.setObject(i + 1, binds[i]);
            }
            List<String> column = new ArrayList<>();
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    column.add(rows.getString(1));
                }
            }
            return column;
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private List<String> answers(String expression, List<List<String>> rows) throws SQLException {
        execute("""
                create or replace function answer(a text[]) returns text language plpgsql as $$
                begin
                  return (select case when r is null then 'NULL' else format('=%%s', r) end from (select %s r offset 0) x);
                exception when data_exception or feature_not_supported or program_limit_exceeded then
                  return '%s';
                end $$""".formatted(expression, RAISES));
        int width = rows.get(0).size();
        return column(
                "select answer(t[i * w + 1 : i * w + w]) from (select ?::text[] t, ?::int w) x, generate_series(0, ?) i order by i",
                rows.stream().flatMap(List::stream).toArray(String[]::new),
                width,
                rows.size() - 1);
    }

    private String answer(SqlType type, Supplier<@Nullable Object> ours) {
        try {
            Object value = ours.get();
            return value == null ? "NULL" : "=" + values.format(type, value);
        } catch (EvaluationException | RowcastException refused) {
            return String.valueOf(refused.getMessage()).contains("does not reproduce") ? NOT_REPRODUCED : RAISES;
        }
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
