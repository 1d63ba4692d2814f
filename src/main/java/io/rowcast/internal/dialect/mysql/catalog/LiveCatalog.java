package io.rowcast.internal.dialect.mysql.catalog;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.OwnTables;
import io.rowcast.internal.dialect.common.TextRows;
import io.rowcast.internal.dialect.mysql.value.Names;
import io.rowcast.internal.dialect.mysql.value.Server;
import io.rowcast.internal.error.ErrorCode;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the connection's current database, through the DDL that the server prints for it. It changes nothing. */
public final class LiveCatalog {

    private static final String SETTINGS = """
            select database(), @@version, @@sql_mode, @@div_precision_increment, @@collation_connection, @@time_zone,
                   @@system_time_zone
            """;

    private static final Pattern VERSION = Pattern.compile("(\\d+)\\.(\\d+).*");

    private LiveCatalog() {}

    public static DatabaseSchema read(Connection connection) throws SQLException {
        List<String> settings = TextRows.of(connection, SETTINGS).get(0);
        String database = settings.get(0);
        if (database.isEmpty()) {
            throw ErrorCode.UNSUPPORTED_DATABASE.exception("the connection has no database. Name one in its URL");
        }
        Origin origin = origin(connection, settings.get(1), settings.get(2), Integer.parseInt(settings.get(3)));
        DdlCatalog catalog = new DdlCatalog(origin);
        catalog.use(database);
        for (List<String> relation : TextRows.of(connection, "show full tables")) {
            String name = relation.get(0);
            if (relation.get(1).equals("VIEW")) {
                catalog.addView(
                        name,
                        TextRows.column(
                                connection,
                                "select column_name from information_schema.columns"
                                        + " where table_schema = database() and table_name = ? order by ordinal_position",
                                name));
            } else if (!OwnTables.includeInAnyCase(name) && !relation.get(1).equals("SEQUENCE")) {
                addTable(connection, name, catalog);
            }
        }
        TextRows.column(
                        connection,
                        "select routine_name from information_schema.routines where routine_type = 'FUNCTION'")
                .forEach(catalog::addFunction);
        String collation = settings.get(4).startsWith("utf8mb4_") ? settings.get(4) : origin.utf8mb4Collation();
        ZoneId zone = SessionZone.find(connection, settings.get(5), settings.get(6));
        return catalog.schema(collation, zone, SessionZone.settings(settings.get(5), zone));
    }

    /** One that has just been dropped, or that the user may see only in part, is left out. */
    private static void addTable(Connection connection, String name, DdlCatalog catalog) throws SQLException {
        try {
            catalog.add(TextRows.of(connection, "show create table " + Names.NONE.quoted(name))
                    .get(0)
                    .get(1));
        } catch (SQLException e) {
            if (e.getErrorCode() != 1146 && e.getErrorCode() != 1142) {
                throw e;
            }
        }
    }

    private static Origin origin(Connection connection, String version, String mode, int digits) throws SQLException {
        boolean mariaDb = version.contains("MariaDB");
        Matcher numbers = VERSION.matcher(version);
        int major = numbers.matches() ? Integer.parseInt(numbers.group(1)) : 0;
        int minor = numbers.matches() ? Integer.parseInt(numbers.group(2)) : 0;
        if (mariaDb ? major < 10 || (major == 10 && minor < 6) : major < 8) {
            throw ErrorCode.UNSUPPORTED_DATABASE.exception(
                    "the server's version is " + version + ". Use MySQL 8 or MariaDB 10.6, or later");
        }
        boolean logsCascades =
                TextRows.of(connection, "show global variables like 'innodb_native_foreign_keys'").stream()
                        .anyMatch(variable -> variable.get(1).equals("OFF"));
        boolean rounds = TextRows.column(connection, "select 1 / 3 * 3 < 1 - 0." + "0".repeat(digits + 1) + "9")
                .get(0)
                .equals("1");
        return new Origin(Server.of(mariaDb, mode, digits, rounds), major, minor, logsCascades, true);
    }
}
