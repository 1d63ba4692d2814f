package io.rowcast.internal.dialect.h2.catalog;

import io.rowcast.internal.catalog.ColumnDefinition;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.OwnTables;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.dialect.common.PlainLexer;
import io.rowcast.internal.dialect.common.TextRows;
import io.rowcast.internal.dialect.h2.typing.H2Syntax;
import io.rowcast.internal.dialect.h2.value.H2Settings;
import io.rowcast.internal.dialect.h2.value.H2Types;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.syntax.Token;
import io.rowcast.internal.syntax.Tokens;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads INFORMATION_SCHEMA, and changes nothing. Names are in upper case, which every way of folding them accepts. */
public final class LiveCatalog {

    private static final String TABLES = """
            SELECT TABLE_SCHEMA, TABLE_NAME, TABLE_TYPE, TABLE_CLASS FROM INFORMATION_SCHEMA.TABLES
            WHERE UPPER(TABLE_SCHEMA) NOT IN ('INFORMATION_SCHEMA', 'PG_CATALOG') AND TABLE_TYPE IN ('BASE TABLE', 'VIEW')
            ORDER BY 1, 2
            """;

    private static final String COLUMNS = """
            SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, DATA_TYPE_SQL(TABLE_SCHEMA, TABLE_NAME, 'TABLE', DTD_IDENTIFIER),
              IS_NULLABLE, IS_GENERATED, IS_VISIBLE
            FROM INFORMATION_SCHEMA.COLUMNS WHERE UPPER(TABLE_SCHEMA) NOT IN ('INFORMATION_SCHEMA', 'PG_CATALOG')
            ORDER BY ORDINAL_POSITION
            """;

    private static final String PRIMARY_KEYS = """
            SELECT CONSTRAINT_SCHEMA, CONSTRAINT_NAME FROM INFORMATION_SCHEMA.TABLE_CONSTRAINTS
            WHERE CONSTRAINT_TYPE = 'PRIMARY KEY'
            """;

    private static final String KEY_COLUMNS = """
            SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, CONSTRAINT_SCHEMA, CONSTRAINT_NAME
            FROM INFORMATION_SCHEMA.KEY_COLUMN_USAGE ORDER BY ORDINAL_POSITION
            """;

    private LiveCatalog() {}

    public static DatabaseSchema read(Connection connection) throws SQLException {
        DatabaseMetaData database = connection.getMetaData();
        if (database.getDatabaseMajorVersion() * 100 + database.getDatabaseMinorVersion() < 203) {
            throw ErrorCode.UNSUPPORTED_DATABASE.exception(
                    "H2 " + database.getDatabaseProductVersion() + " is not supported. Use 2.3 or later");
        }
        Map<String, String> settings = new HashMap<>();
        for (List<String> row :
                TextRows.of(connection, "SELECT SETTING_NAME, SETTING_VALUE FROM INFORMATION_SCHEMA.SETTINGS")) {
            settings.put(row.get(0), row.get(1));
        }
        ZoneId zone = zone(settings.getOrDefault("TIME ZONE", "UTC"));
        settings.keySet().retainAll(H2Settings.NAMES);
        Set<String> functions = TextRows.of(connection, "SELECT ROUTINE_NAME FROM INFORMATION_SCHEMA.ROUTINES").stream()
                .map(row -> row.get(0).toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        return DraftTable.schema(tables(connection), new H2Settings(settings), functions, path(connection), zone);
    }

    private static Map<QualifiedName, DraftTable> tables(Connection connection) throws SQLException {
        Map<QualifiedName, DraftTable> tables = new LinkedHashMap<>();
        for (List<String> row : TextRows.of(connection, TABLES)) {
            String own = row.get(3).endsWith(".MVTable") ? null : DraftTable.ELSEWHERE;
            boolean view = row.get(2).equals("VIEW") && !row.get(3).contains("Materialized");
            if (!OwnTables.includeInAnyCase(row.get(1))) {
                tables.put(name(row), new DraftTable(view ? DraftTable.VIEW : own));
            }
        }
        for (List<String> row : TextRows.of(connection, COLUMNS)) {
            DraftTable table = tables.get(name(row));
            if (table != null) {
                table.columns.add(new ColumnDefinition(
                        row.get(2),
                        type(row.get(3)),
                        row.get(4).equals("YES"),
                        row.get(5).equals("ALWAYS"),
                        null));
                if (row.get(6).equalsIgnoreCase("FALSE")) {
                    table.invisible.add(row.get(2));
                }
            }
        }
        Set<List<String>> primary = Set.copyOf(TextRows.of(connection, PRIMARY_KEYS));
        for (List<String> row : TextRows.of(connection, KEY_COLUMNS)) {
            DraftTable table = tables.get(name(row));
            if (table != null && primary.contains(row.subList(3, 5))) {
                table.key.add(row.get(2));
            }
        }
        return tables;
    }

    /** A type as H2 writes it. */
    public static SqlType type(String written) {
        List<Token> tokens = H2Syntax.respelled(PlainLexer.tokens(H2Syntax.GRAMMAR, written, false));
        SqlType type = H2Types.read(Tokens.statement(tokens));
        return type == null ? SqlType.of(TypeKind.OTHER, written.toLowerCase(Locale.ROOT)) : type;
    }

    /** The current schema comes before the search path. */
    private static List<String> path(Connection connection) throws SQLException {
        List<String> session =
                TextRows.of(connection, "SELECT CURRENT_SCHEMA, CURRENT_PATH").get(0);
        Set<String> path = new LinkedHashSet<>(session.subList(0, 1));
        for (Token token : PlainLexer.tokens(H2Syntax.GRAMMAR, session.get(1), false)) {
            if (token.isName()) {
                path.add(H2Settings.DEFAULT.storedName(token.text()));
            }
        }
        return List.copyOf(path);
    }

    private static ZoneId zone(String name) {
        try {
            return ZoneId.of(name, ZoneId.SHORT_IDS);
        } catch (DateTimeException unknown) {
            throw ErrorCode.UNSUPPORTED_DATABASE.exception(
                    "Java does not know the session's time zone " + name, unknown);
        }
    }

    private static QualifiedName name(List<String> row) {
        return new QualifiedName(row.get(0), row.get(1));
    }
}
