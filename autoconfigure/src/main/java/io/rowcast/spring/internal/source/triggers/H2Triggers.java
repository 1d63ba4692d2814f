package io.rowcast.spring.internal.source.triggers;

import io.rowcast.engine.Column;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.H2Header;
import io.rowcast.spring.internal.setup.Login;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.h2.Driver;
import org.h2.api.ErrorCode;
import org.jspecify.annotations.Nullable;

/** Capture on H2: one Java trigger on each watched table, and the source's tables in the schema {@code rowcast}. */
final class H2Triggers implements TriggerDatabase {

    private static final String SCHEMA = "rowcast";

    /** A row for the session of the instance that runs the source. */
    private static final String OWNER = "owner";

    private static final String OWNER_LIVES = " exists (select 1 from information_schema.sessions s"
            + " where s.session_id = o.owner_session and s.session_start = o.since)";

    /** A script that the application's connections start with may drop and create its tables. */
    private static final Pattern NOT_FOR_OWN_CONNECTIONS = Pattern.compile("(?i)(INIT|IFEXISTS)=.*", Pattern.DOTALL);

    private static final AtomicLong QUERIES = new AtomicLong();

    private static final String BATCHES = "batches";

    private final OwnNames names;

    /** Whether the last owner ended without giving up its claim. */
    private volatile boolean followsCrash;

    H2Triggers(OwnNames names) {
        this.names = names;
    }

    static String own(OwnNames names, String role) {
        return SqlSession.quote(SCHEMA) + "." + SqlSession.quote(names.table(role));
    }

    @Override
    public String own(String role) {
        return own(names, role);
    }

    @Override
    public void check(SqlSession pooled) throws SQLException {
        String mode = pooled.texts("SELECT SETTING_VALUE FROM INFORMATION_SCHEMA.SETTINGS WHERE SETTING_NAME = 'MODE'")
                .get(0);
        if (Stream.of("STRICT", "Oracle", "MSSQLServer", "Derby").anyMatch(mode::equalsIgnoreCase)) {
            throw new SetupException(
                    "Rowcast's own SQL needs LIMIT, which H2 lacks in MODE=" + mode + ".",
                    "Leave MODE out of the URL, or use PostgreSQL, MySQL, MariaDB or LEGACY.");
        }
        if (pooled.connection().getMetaData().getURL().equals("jdbc:h2:mem:")) {
            throw new SetupException(
                    "The H2 database has no name, so each connection has one of its own.",
                    "Give it a name in spring.datasource.url, as in jdbc:h2:mem:shop.");
        }
        if (!pooled.returnsRows("select 1 from information_schema.users where user_name = current_user and is_admin")) {
            throw new SetupException(
                    "Only an administrator may create triggers in H2, and the application's user is none.",
                    "Run ALTER USER with ADMIN TRUE for it.");
        }
    }

    /** Never one that would create the database. */
    @Override
    public Connection connect(Login login) throws SQLException {
        String url = login.configuredUrl().startsWith("jdbc:h2:") ? login.configuredUrl() : login.url();
        Properties properties = login.properties().get();
        properties
                .keySet()
                .removeIf(key -> NOT_FOR_OWN_CONNECTIONS.matcher(key + "=").matches());
        String own = Pattern.compile("(?<!\\\\);")
                .splitAsStream(url)
                .filter(part -> !NOT_FOR_OWN_CONNECTIONS.matcher(part).matches())
                .collect(Collectors.joining(";", "", ";IFEXISTS=TRUE"));
        Connection connection = new Driver().connect(own, properties);
        connection.setAutoCommit(true);
        return connection;
    }

    @Override
    public void prepareWriter(SqlSession writer, Duration lockTimeout) throws SQLException {
        writer.connection().setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        writer.execute("set lock_timeout " + lockTimeout.toMillis());
        writer.execute("create schema if not exists " + SqlSession.quote(SCHEMA));
        writer.execute("create table if not exists " + own(OWNER)
                + " (id integer primary key, owner_session integer, since timestamp(9) with time zone)");
    }

    @Override
    public String beginSql() {
        return "begin";
    }

    @Override
    public boolean isBusy(SQLException failure) {
        return failure.getErrorCode() == ErrorCode.LOCK_TIMEOUT_1 || failure.getErrorCode() == ErrorCode.DEADLOCK_1;
    }

    @Override
    public void harden(SqlSession writer) throws SQLException {
        H2Header.harden(writer.connection());
    }

    @Override
    public boolean tryClaim(SqlSession writer) throws SQLException {
        if (writer.update(uncached("delete from " + own(OWNER) + " o where not" + OWNER_LIVES)) > 0) {
            followsCrash = true;
        }
        if (isClaimed(writer)) {
            return false;
        }
        try {
            writer.update("insert into " + own(OWNER) + " select 1, session_id, session_start"
                    + " from information_schema.sessions where session_id = session_id()");
            return true;
        } catch (SQLException e) {
            if (e.getErrorCode() == ErrorCode.DUPLICATE_KEY_1) {
                return false;
            }
            throw e;
        }
    }

    @Override
    public void unclaim(SqlSession writer) throws SQLException {
        writer.update("delete from " + own(OWNER) + " where owner_session = session_id()");
    }

    /** H2 saves a table and its index one after another, so after a kill they may not agree. */
    @Override
    public void repair(SqlSession writer) throws SQLException {
        if (followsCrash) {
            writer.execute("drop index if exists " + own(BATCHES));
            createChangeTable(writer);
            followsCrash = false;
        }
    }

    @Override
    public boolean isClaimed(SqlSession session) throws SQLException {
        return exists(session, OWNER)
                && session.returnsRows(uncached("select 1 from " + own(OWNER) + " o where" + OWNER_LIVES));
    }

    @Override
    public boolean exists(SqlSession session, String role) throws SQLException {
        return session.returnsRows(
                "select 1 from information_schema.tables where table_schema = ? and table_name = ?",
                SCHEMA,
                names.table(role));
    }

    @Override
    public void createChangeTable(SqlSession writer) throws SQLException {
        writer.execute("create table if not exists " + own(OwnNames.CHANGES)
                + " (id bigint generated always as identity (cache 10000) primary key, batch bigint,"
                + " table_id integer not null, weight smallint not null, row_key varbinary not null,"
                + " image varbinary not null)");
        writer.execute("create index if not exists " + own(BATCHES) + " on " + own(OwnNames.CHANGES)
                + " (batch, id, table_id, weight)");
    }

    @Override
    public RowImages images(SqlSession session, Table table) throws SQLException {
        if (session.returnsRows(
                "select 1 from information_schema.tables where table_schema = ? and table_name = ?"
                        + " and table_class <> 'org.h2.mvstore.db.MVTable'",
                table.schema(),
                table.name())) {
            throw new SetupException(
                    "Table " + table + " cannot be watched, because H2 does not hold its rows itself.",
                    "Leave it out of subscriptions and rowcast.source.tables.");
        }
        return H2Images.of(session, table);
    }

    @Override
    public void install(SqlSession writer, Table table, int id) throws SQLException {
        String name = H2ChangeTrigger.name(names, id, H2Images.of(writer, table).key());
        try {
            writer.execute("create trigger if not exists " + SqlSession.quote(table.schema()) + "."
                    + SqlSession.quote(name) + " after insert, update, delete on " + table.sqlName()
                    + " for each row call '" + H2ChangeTrigger.class.getName() + "'");
        } catch (SQLException e) {
            if (e.getErrorCode() == ErrorCode.ERROR_CREATING_TRIGGER_OBJECT_3) {
                throw new SetupException(
                        "H2 cannot load Rowcast's trigger, " + H2ChangeTrigger.class.getName() + ".",
                        "Run H2 inside the application, or put the jar of rowcast-spring-boot on the server's class path.",
                        e);
            }
            throw e;
        }
        awaitWriters(writer, table.schema(), table.name());
    }

    @Override
    public void uninstall(SqlSession writer, Set<Integer> keptIds) throws SQLException {
        for (Installed trigger : triggers(writer)) {
            if (keptIds.stream().noneMatch(id -> trigger.name().startsWith(names.trigger(id, "")))) {
                writer.execute("drop trigger if exists " + SqlSession.quote(trigger.schema()) + "."
                        + SqlSession.quote(trigger.name()));
                // One of them may be about to write to the change table, which may be dropped next.
                awaitWriters(writer, trigger.schema(), trigger.table());
            }
        }
    }

    @Override
    public String shape(SqlSession session, Table table, int id) throws SQLException {
        Stream<String> triggers = triggers(session).stream()
                .filter(trigger -> trigger.name().startsWith(names.trigger(id, "")))
                .map(trigger -> trigger.schema() + "." + trigger.table());
        Stream<String> columns = H2Images.columns(session, table).stream()
                .map(column -> column.name() + " " + column.type() + " " + column.details());
        Stream<String> key = table.key().stream().map(Column::name);
        return Stream.of(triggers, key, columns).flatMap(part -> part).collect(Collectors.joining("\n"));
    }

    @Override
    public @Nullable String schemaVersion(SqlSession session) {
        return null;
    }

    @Override
    public boolean truncatesUnseen() {
        return true;
    }

    /** H2 answers the same text with its last result, until a commit says otherwise just after it has become visible. */
    @Override
    public String uncached(String sql) {
        return sql + " -- " + QUERIES.incrementAndGet();
    }

    private List<Installed> triggers(SqlSession session) throws SQLException {
        return session.list(
                "select distinct event_object_schema, event_object_table, trigger_name from information_schema.triggers"
                        + " where locate(?, trigger_name) = 1",
                (row, number) -> new Installed(row.getString(1), row.getString(2), row.getString(3)),
                names.triggers());
    }

    /** H2 has no LOCK TABLE, and takes none for a trigger. This takes the table's exclusive lock, and changes nothing. */
    private static void awaitWriters(SqlSession writer, String schema, String table) throws SQLException {
        List<String> columns = writer.texts(
                "select column_name from information_schema.columns where table_schema = ? and table_name = ?",
                schema,
                table);
        if (!columns.isEmpty()) {
            writer.execute("alter table " + SqlSession.quote(schema) + "." + SqlSession.quote(table)
                    + " add column if not exists " + SqlSession.quote(columns.get(0)) + " integer");
        }
    }

    private record Installed(String schema, String table, String name) {}
}
