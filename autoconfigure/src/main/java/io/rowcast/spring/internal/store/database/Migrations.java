package io.rowcast.spring.internal.store.database;

import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.store.database.StorePool.Access;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.core.io.ClassPathResource;

/** Brings the store's tables to this release's version. Plain JDBC, since there is nothing for Hibernate to map yet. */
public final class Migrations {

    static final int VERSION = 1;

    private static final String SCHEMA_IN_SCRIPTS = "rowcast_store.";
    private static final List<String> TABLES = Stream.of(
                    "version",
                    "source",
                    "shard",
                    "chunk",
                    "segment",
                    "cursor",
                    "parked",
                    "removal",
                    "relay",
                    "reader",
                    "instance",
                    "message")
            .map(name -> "rowcast_" + name)
            .toList();

    /** Their rows do not make a store: instances write them without any durable subscription. */
    private static final Set<String> NO_STATE =
            Set.of("rowcast_version", "rowcast_relay", "rowcast_reader", "rowcast_instance", "rowcast_message");

    private final StoreDatabase database;
    private final StorePool pool;
    private final String schema;
    private final String quoted;

    public Migrations(StoreDatabase database, StorePool pool, StoreSettings settings) {
        this.database = database;
        this.pool = pool;
        this.schema = database.schema(settings.schema());
        this.quoted = settings.quotedSchema(database);
    }

    /** Whether any table has a row of this source, or may have had. */
    public boolean holds(String source) {
        return pool.transaction(Access.READ, connection -> {
            if (version(connection) == 0) {
                return false;
            }
            for (String table : TABLES) {
                if (!NO_STATE.contains(table) && hasRow(connection, table + " where source = ?", source)) {
                    return true;
                }
            }
            return false;
        });
    }

    public boolean isCurrent() {
        return pool.transaction(Access.READ, connection -> version(connection) == VERSION);
    }

    public void migrate(boolean mayRunDdl) {
        // H2 has no lock that outlasts a DDL statement.
        synchronized (Migrations.class) {
            pool.transaction(Access.WRITE, connection -> {
                if (version(connection) < VERSION) {
                    database.lockForMigration(connection);
                    upgrade(connection, mayRunDdl);
                }
                return VERSION;
            });
        }
    }

    private void upgrade(Connection connection, boolean mayRunDdl) throws SQLException {
        int found = version(connection);
        List<String> statements = new ArrayList<>();
        if (database.tables(connection, schema) == null) {
            statements.add("create schema if not exists " + quoted);
        }
        for (int version = found + 1; version <= VERSION; version++) {
            statements.addAll(script(version));
        }
        if (statements.isEmpty()) {
            return;
        }
        String lack = found == 0
                ? "Durable subscriptions, and a second instance, need Rowcast's tables in the schema " + schema
                : "Rowcast's tables in the schema " + schema + " must go from version " + found + " to " + VERSION;
        String user = connection.getMetaData().getUserName();
        if (!mayRunDdl) {
            throw forAdministrator(lack + ", and rowcast.source.setup is verify.", statements, user);
        }
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            if (database.isDenial(e)) {
                throw forAdministrator(lack + ", and the role " + user + " may not see to that.", statements, user);
            }
            throw e;
        }
    }

    private SetupException forAdministrator(String problem, List<String> statements, String user) {
        List<String> all = database.forAdministrator(statements, quoted, TABLES, user);
        return SetupException.withSql(
                problem, "Keep the store elsewhere with rowcast.store.url, or have an administrator run:", all);
    }

    private Set<String> tables(Connection connection) throws SQLException {
        return Objects.requireNonNullElse(database.tables(connection, schema), Set.of());
    }

    /** 0 where nothing has been stored yet. Refuses tables that this release or this role cannot work with. */
    /** On MySQL, another instance's migration that ends amid the first look makes that one see damage. */
    private int version(Connection connection) throws SQLException {
        try {
            return version(connection, tables(connection));
        } catch (StoreException e) {
            return version(connection, tables(connection));
        }
    }

    private int version(Connection connection, Set<String> tables) throws SQLException {
        List<String> present = TABLES.stream().filter(tables::contains).toList();
        if (present.isEmpty()) {
            return 0;
        }
        List<String> grants = database.missingGrants(connection, schema, present);
        if (!grants.isEmpty()) {
            throw SetupException.withSql(
                    "The schema " + schema + " holds a Rowcast store that this role may not read and write.",
                    "If it is another application's, give this one a rowcast.store.schema of its own. If not, have"
                            + " its owner run:",
                    grants);
        }
        int version = present.contains("rowcast_version") ? recordedVersion(connection) : 0;
        if (version > VERSION) {
            throw Failures.newer("the schema " + schema, version, VERSION);
        }
        for (String table : TABLES) {
            if (version == VERSION && !present.contains(table)) {
                throw Failures.damaged("the table " + schema + "." + table + " is missing");
            }
            // Empty tables are what a first migration leaves in H2 if it is cut short.
            if (version == 0 && present.contains(table) && hasRow(connection, table)) {
                throw Failures.damaged(schema + ".rowcast_version does not say which version it has");
            }
        }
        return version;
    }

    private int recordedVersion(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("select max(version) from " + quoted + ".rowcast_version")) {
            return row.next() ? row.getInt(1) : 0;
        }
    }

    private boolean hasRow(Connection connection, String from, Object... binds) throws SQLException {
        try (PreparedStatement statement =
                connection.prepareStatement("select 1 from " + quoted + "." + from + " limit 1")) {
            Write.bind(statement, 0, binds);
            try (ResultSet row = statement.executeQuery()) {
                return row.next();
            }
        }
    }

    private List<String> script(int version) {
        String path = "io/rowcast/store/" + database.productName().toLowerCase(Locale.ROOT) + "/V" + version + ".sql";
        try {
            String text = new ClassPathResource(path, Migrations.class.getClassLoader())
                    .getContentAsString(StandardCharsets.UTF_8);
            return Stream.of(text.replaceAll("(?m)^--.*$", "").split(";", -1))
                    .map(sql -> sql.strip().replace(SCHEMA_IN_SCRIPTS, quoted + "."))
                    .filter(sql -> !sql.isEmpty())
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
