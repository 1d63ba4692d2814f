package io.rowcast.internal.dialect.sqlite.catalog;

import io.rowcast.internal.catalog.ColumnDefinition;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.OwnTables;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.common.Ascii;
import io.rowcast.internal.dialect.common.KnownFunctions;
import io.rowcast.internal.dialect.common.TextRows;
import io.rowcast.internal.dialect.sqlite.typing.SqliteTokens;
import io.rowcast.internal.dialect.sqlite.value.SqliteValues;
import io.rowcast.internal.dialect.sqlite.value.StoredTimes;
import io.rowcast.internal.error.ErrorCode;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads the definitions that the database keeps. No pragma tells a column's collation, so their text is parsed. */
public final class LiveCatalog {

    /** The first with IS DISTINCT FROM. */
    private static final int OLDEST = 39;

    private static final String DEFINITIONS = """
            select s.sql from main.sqlite_schema s join pragma_table_list l on l.schema = 'main' and l.name = s.name
            where s.type in ('table', 'view') and l.type <> 'shadow' order by s.name
            """;

    /** The driver adds these. They read nothing but their arguments. */
    private static final Set<String> OF_DRIVER = KnownFunctions.words("""
            atn2 charindex cot coth difference leftstr lower_quartile mode padc padl padr proper replicate reverse rightstr
            square stdev strfilter upper_quartile variance
            """);

    private LiveCatalog() {}

    /** The time zone is the JVM's, in which the driver stores a time without one. */
    public static DatabaseSchema read(Connection connection) throws SQLException {
        int version = connection.getMetaData().getDatabaseMinorVersion();
        if (version < OLDEST) {
            throw ErrorCode.UNSUPPORTED_DATABASE.exception(
                    "SQLite is at version 3." + version + ", but 3." + OLDEST + " or later is needed");
        }
        if (!TextRows.column(connection, "pragma encoding").contains("UTF-8")) {
            throw ErrorCode.UNSUPPORTED_DATABASE.exception(
                    "the database is in UTF-16, where texts sort differently. Only UTF-8 is supported");
        }
        DdlCatalog catalog = new DdlCatalog();
        TextRows.column(connection, DEFINITIONS).forEach(catalog::run);
        List<TableDefinition> tables = new ArrayList<>();
        for (TableDefinition table : catalog.definitions()) {
            if (!OwnTables.include(table.name().name())) {
                tables.add(completed(connection, table));
            }
        }
        return DdlCatalog.schema(tables, usersFunctions(connection), ZoneId.systemDefault(), version)
                .withSettings(StoredTimes.settingsOf(connection));
    }

    /** LIKE is one under {@code case_sensitive_like}. */
    private static Set<String> usersFunctions(Connection connection) throws SQLException {
        Set<String> names = new HashSet<>(
                TextRows.column(connection, "select lower(name) from pragma_function_list where not builtin"));
        names.removeAll(OF_DRIVER);
        return names;
    }

    private static TableDefinition completed(Connection connection, TableDefinition table) throws SQLException {
        return new TableDefinition(
                table.name(),
                DdlCatalog.isView(table) ? viewColumns(connection, table) : table.columns(),
                hasNullKey(connection, table) ? List.of() : table.key(),
                null,
                null,
                table.identity(),
                table.inexactReason());
    }

    private static List<ColumnDefinition> viewColumns(Connection connection, TableDefinition view) throws SQLException {
        try {
            return TextRows.column(
                            connection,
                            "select name from pragma_table_info(?, 'main')",
                            view.name().name())
                    .stream()
                    .map(name -> new ColumnDefinition(Ascii.lower(name), SqliteValues.ANY, true, false, null, name))
                    .toList();
        } catch (SQLException e) {
            // A view may outlive its tables. A query that reads it gets the database's refusal.
            if (e.getErrorCode() != 1) {
                throw e;
            }
            return List.of();
        }
    }

    /** Without NOT NULL, a primary key takes any number of NULLs, and then tells no rows apart. */
    private static boolean hasNullKey(Connection connection, TableDefinition table) throws SQLException {
        String anyNull = table.key().stream()
                .map(table.columns()::get)
                .filter(ColumnDefinition::nullable)
                .map(column -> SqliteTokens.quoted(column.name()) + " is null")
                .collect(Collectors.joining(" or "));
        String sql =
                "select 1 from main." + SqliteTokens.quoted(table.name().name()) + " where " + anyNull + " limit 1";
        return !anyNull.isEmpty() && !TextRows.column(connection, sql).isEmpty();
    }
}
