package io.rowcast.internal.dialect.h2.read;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.common.PlainSession;
import io.rowcast.internal.dialect.h2.catalog.DraftTable;
import io.rowcast.internal.dialect.h2.catalog.LiveCatalog;
import io.rowcast.internal.dialect.h2.typing.H2Expressions;
import io.rowcast.internal.dialect.h2.value.ArrayTexts;
import io.rowcast.internal.dialect.h2.value.H2Settings;
import io.rowcast.internal.dialect.h2.value.H2Types;
import io.rowcast.internal.dialect.h2.value.H2Values;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads from H2. It has no position of its own, so whoever is told the view starts the snapshot. */
final class H2Session extends PlainSession {

    private static final int MAX_MESSAGE = 500;
    private static final int LOCK_TIMEOUT = 50200;
    private static final Set<Integer> BYTES = Set.of(Types.BINARY, Types.VARBINARY, Types.BLOB, Types.JAVA_OBJECT);

    /** A closed connection, session or database, and a broken file. */
    private static final Set<Integer> FAULTS = Set.of(90007, 90067, 90098, 90121, 90028, 90030, 90031, 90108, 90135);

    private long statements;

    H2Session(Dialect dialect, DatabaseSchema schema, Connection connection, Duration timeout) throws SQLException {
        super(H2Settings.PRODUCT, dialect, schema, H2Expressions.FUNCTIONS, connection, timeout);
        end();
        long millis =
                timeout.compareTo(Duration.ofMillis(Integer.MAX_VALUE)) < 0 ? timeout.toMillis() : Integer.MAX_VALUE;
        try (Statement statement = connection.createStatement()) {
            statement.execute("set query_timeout " + Math.max(1, millis));
            statement.execute("set lock_timeout 100");
            statement.execute("set time zone '" + schema.timeZone().normalized().getId() + "'");
            statement.execute("set schema " + dialect.quote(schema.searchPath().get(0)));
            statement.execute("set schema_search_path "
                    + schema.searchPath().stream().map(dialect::quote).collect(Collectors.joining(", ")));
        }
        connection.setAutoCommit(false);
        connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
    }

    /** H2 gives the same text its last result again, and may do so just after a commit. */
    @Override
    protected PreparedStatement prepare(String sql) throws SQLException {
        return connection.prepareStatement(sql + " /* rowcast " + statements++ + " */");
    }

    @Override
    protected void bind(PreparedStatement statement, int number, @Nullable String text) throws SQLException {
        statement.setObject(number, parameter(text));
    }

    private static @Nullable Object parameter(@Nullable String text) {
        if (text != null && text.startsWith(H2Values.BYTES)) {
            return HexFormat.of().parseHex(text.substring(H2Values.BYTES.length()));
        }
        if (text != null && text.startsWith(H2Values.ARRAY)) {
            return ArrayTexts.read(text.substring(H2Values.ARRAY.length())).stream()
                    .map(H2Session::parameter)
                    .toArray();
        }
        return text;
    }

    @Override
    protected @Nullable String text(ResultSet row, int column) throws SQLException {
        int type = row.getMetaData().getColumnType(column);
        if (type == Types.ARRAY) {
            Array array = row.getArray(column);
            return array == null ? null : elements(array);
        }
        // The driver takes a UUID for binary.
        if (BYTES.contains(type) && !row.getMetaData().getColumnTypeName(column).equalsIgnoreCase("uuid")) {
            byte[] bytes = row.getBytes(column);
            return bytes == null ? null : H2Values.print(bytes);
        }
        return row.getString(column);
    }

    private String elements(Array array) throws SQLException {
        List<@Nullable String> texts = new ArrayList<>();
        try (ResultSet elements = array.getResultSet()) {
            while (elements.next()) {
                texts.add(text(elements, 2));
            }
        }
        return ArrayTexts.print(texts);
    }

    @Override
    protected SqlType type(ResultSetMetaData columns, int column) throws SQLException {
        String name = columns.getColumnTypeName(column);
        if (name.equalsIgnoreCase("float") && columns.getPrecision(column) <= 24) {
            return SqlType.REAL;
        }
        SqlType type = LiveCatalog.type(name);
        return type.kind() == TypeKind.NUMERIC
                ? type.withModifiers(
                        columns.getPrecision(column), H2Types.isDecfloat(type) ? 0 : columns.getScale(column))
                : H2Types.bare(type);
    }

    @Override
    protected @Nullable String definition(TableDefinition relation) throws SQLException {
        if (!DraftTable.isView(relation)) {
            return null;
        }
        try (PreparedStatement statement = connection.prepareStatement(
                "SELECT VIEW_DEFINITION FROM INFORMATION_SCHEMA.VIEWS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?")) {
            statement.setString(1, relation.name().schema());
            statement.setString(2, relation.name().name());
            ResultSet row = statement.executeQuery();
            String definition = row.next() ? row.getString(1) : null;
            if (definition == null) {
                throw ErrorCode.UNSUPPORTED_TABLE.exception(
                        "the query reads the view " + relation.name() + ", whose definition H2 does not give");
            }
            return definition;
        }
    }

    @Override
    protected void requireCaptured(TableDefinition table) {
        if (DraftTable.ELSEWHERE.equals(table.inexactReason())) {
            throw ErrorCode.UNSUPPORTED_TABLE.exception(
                    "the query reads " + table.name() + ": " + DraftTable.ELSEWHERE);
        }
    }

    @Override
    protected boolean isPassing(SQLException error) {
        return error.getErrorCode() == LOCK_TIMEOUT;
    }

    /** H2 quotes values in its messages, and then repeats the statement. */
    @Override
    protected RowcastException refusal(SQLException error, boolean running) throws SQLException {
        String state = Objects.toString(error.getSQLState(), "");
        if (state.length() != 5 || state.startsWith("08") || FAULTS.contains(error.getErrorCode())) {
            throw error;
        }
        boolean aboutRows = running && !state.startsWith("42");
        String message = Objects.toString(error.getMessage(), "").split("; SQL statement:| \\[\\d+-\\d+]$", -1)[0];
        if (aboutRows) {
            message = message.split("[\"':\\d\n]", -1)[0].strip() + " (H2 error " + error.getErrorCode() + ")";
        }
        String detail = message.length() > MAX_MESSAGE ? message.substring(0, MAX_MESSAGE) + "..." : message;
        return code(error.getErrorCode(), state, aboutRows).exception(detail);
    }

    private static ErrorCode code(int number, String state, boolean aboutRows) {
        return switch (number) {
            case 57014, LOCK_TIMEOUT -> ErrorCode.READ_TIMEOUT;
            case 42102, 42103, 42104, 90079 -> ErrorCode.UNKNOWN_TABLE;
            case 42122 -> ErrorCode.UNKNOWN_COLUMN;
            case 90110, 90015, 90022, 50004 -> ErrorCode.TYPE_MISMATCH;
            case 90096, 90040 -> ErrorCode.READ_FAILED;
            default ->
                aboutRows
                        ? ErrorCode.EVALUATION_FAILED
                        : state.startsWith("22") ? ErrorCode.INVALID_VALUE : ErrorCode.INVALID_SQL;
        };
    }
}
