package io.rowcast.spring.internal.source.triggers;

import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Login;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.setup.SqlSession;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.sqlite.JDBC;
import org.sqlite.SQLiteConfig.TransactionMode;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;

/** Capture on SQLite: triggers in plain SQL, and the source's tables beside the application's. */
final class SqliteTriggers implements TriggerDatabase {

    private static final Log LOG = LogFactory.getLog(SqliteTriggers.class);

    /** SQLite's pauses grow while it waits, and a writer that never waits long would always come first. */
    private static final int BUSY_MILLIS = 8;

    private final OwnNames names;
    private volatile @Nullable Path claimed;

    SqliteTriggers(OwnNames names) {
        this.names = names;
    }

    @Override
    public void check(SqlSession pooled) throws SQLException {
        if (file(pooled).isEmpty()) {
            throw new SetupException(
                    "The SQLite database is in memory, where a reader locks the writers out.",
                    "Name a file in spring.datasource.url, or use H2.");
        }
        TransactionMode mode = pooled.connection()
                .unwrap(SQLiteConnection.class)
                .getConnectionConfig()
                .getTransactionMode();
        if (mode == TransactionMode.DEFERRED) {
            throw new SetupException(
                    "Rowcast writes to the SQLite database too, so a transaction of the application's that reads and"
                            + " then writes could fail with SQLITE_BUSY.",
                    "Add transaction_mode=IMMEDIATE to spring.datasource.url, as in"
                            + " jdbc:sqlite:shop.db?transaction_mode=IMMEDIATE.");
        }
    }

    @Override
    public Connection connect(Login login) throws SQLException {
        Properties properties = login.properties().get();
        // A property overrides the URL. Reads must not take the write lock, nor share a cache with a writer.
        properties.setProperty("transaction_mode", "DEFERRED");
        properties.setProperty("shared_cache", "false");
        return JDBC.createConnection(login.url(), properties);
    }

    @Override
    public void prepareWriter(SqlSession writer, Duration lockTimeout) throws SQLException {
        writer.execute("pragma busy_timeout = " + BUSY_MILLIS);
        if (!writer.texts("pragma journal_mode").contains("wal")) {
            if (!writer.texts("pragma journal_mode = wal").contains("wal")) {
                throw new SetupException(
                        "The SQLite database cannot be put in WAL mode, without which a reader locks the writers out.",
                        "Keep it on a local file system.");
            }
            LOG.info("The SQLite database has been put in WAL mode, so that reads and writes can overlap");
        }
        // A batch that a power cut takes back is made again.
        writer.execute("pragma synchronous = normal");
    }

    @Override
    public String beginSql() {
        return "begin immediate";
    }

    @Override
    public boolean isBusy(SQLException failure) {
        return failure.getErrorCode() == SQLiteErrorCode.SQLITE_BUSY.code;
    }

    @Override
    public void commitDurably(SqlSession writer) throws SQLException {
        writer.execute("pragma synchronous = full");
    }

    @Override
    public boolean tryClaim(SqlSession writer) throws SQLException {
        try {
            Path file = Path.of(Path.of(file(writer)).toRealPath() + "-" + names.table("lock"));
            if (!LockFile.tryLock(file)) {
                return false;
            }
            claimed = file;
            return true;
        } catch (IOException e) {
            throw new SQLException("A lock file could not be made beside the database: " + e, e);
        }
    }

    @Override
    public void unclaim(SqlSession writer) throws SQLException {
        try {
            LockFile.unlock(Objects.requireNonNull(claimed));
        } catch (IOException e) {
            throw new SQLException("The lock file could not be closed: " + e, e);
        }
    }

    @Override
    public boolean isClaimed(SqlSession session) throws SQLException {
        if (!tryClaim(session)) {
            return true;
        }
        unclaim(session);
        return false;
    }

    @Override
    public String own(String role) {
        return names.table(role);
    }

    @Override
    public boolean exists(SqlSession session, String role) throws SQLException {
        return session.returnsRows("select 1 from main.sqlite_master where type = 'table' and name = ?", own(role));
    }

    /** It has no constraint, since a trigger's statements take on the OR IGNORE or OR REPLACE of the one that fires it. */
    @Override
    public void createChangeTable(SqlSession writer) throws SQLException {
        writer.execute(
                "create table if not exists " + own(OwnNames.CHANGES)
                        + " (id integer primary key, batch integer, table_id integer, weight integer, row_key blob, image blob)");
        writer.execute("create index if not exists " + own("batches") + " on " + own(OwnNames.CHANGES) + " (batch)");
    }

    @Override
    public RowImages images(SqlSession session, Table table) throws SQLException {
        if (!session.returnsRows(
                "select 1 from pragma_table_list(?) where schema = 'main' and schema = ? and type = 'table'",
                table.name(),
                table.schema())) {
            throw new SetupException(
                    "Table " + table + " cannot be watched: it is virtual, or not in the main database.",
                    "Leave it out of subscriptions and rowcast.source.tables.");
        }
        return new SqliteImages(
                table, Charset.forName(session.texts("pragma encoding").get(0)));
    }

    @Override
    public void install(SqlSession writer, Table table, int id) throws SQLException {
        for (String sql : new SqliteTriggerSql(names, table, id, SqliteIndex.of(writer, table)).statements()) {
            writer.execute(sql);
        }
    }

    @Override
    public void widen(SqlSession writer, Table table, int id) throws SQLException {
        drop(writer, name -> name.startsWith(names.trigger(id, "")));
        install(writer, table, id);
    }

    @Override
    public void uninstall(SqlSession writer, Set<Integer> keptIds) throws SQLException {
        drop(writer, name -> keptIds.stream().noneMatch(id -> name.startsWith(names.trigger(id, ""))));
    }

    @Override
    public String shape(SqlSession session, Table table, int id) throws SQLException {
        List<String> lines = new ArrayList<>(session.texts("""
                select iif(type = 'trigger', name, sql) from main.sqlite_master
                where tbl_name = ? collate nocase and (sql like 'create unique index%' or instr(name, ?) = 1)
                order by type, name""", table.name(), names.trigger(id, "")));
        lines.addAll(session.texts(
                "select json_array(name, type, pk, hidden) from pragma_table_xinfo(?, 'main') order by cid",
                table.name()));
        return String.join("\n", lines);
    }

    @Override
    public String schemaVersion(SqlSession session) throws SQLException {
        return session.texts("pragma schema_version").get(0);
    }

    @Override
    public boolean truncatesUnseen() {
        return false;
    }

    @Override
    public String uncached(String sql) {
        return sql;
    }

    private void drop(SqlSession writer, Predicate<String> unwanted) throws SQLException {
        for (String type : List.of("trigger", "table")) {
            for (String name : writer.texts(
                    "select name from main.sqlite_master where type = ? and instr(name, ?) = 1",
                    type,
                    names.triggers())) {
                if (unwanted.test(name)) {
                    writer.execute("drop " + type + " " + SqlSession.quote(name));
                }
            }
        }
    }

    /** Empty for a database in memory. */
    private static String file(SqlSession session) throws SQLException {
        return session.texts("select file from pragma_database_list where name = 'main'")
                .get(0);
    }
}
