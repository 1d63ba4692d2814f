package io.rowcast.internal.dialect.postgres.read;

import io.rowcast.Caller;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.dialect.ReadSession;
import io.rowcast.internal.dialect.SyntaxRules;
import io.rowcast.internal.dialect.common.ReadTimer;
import io.rowcast.internal.dialect.postgres.guard.ClientQueryCheck;
import io.rowcast.internal.syntax.Token;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads in three round trips, and one more for each further fetch: the fence, the query, and a check that ends it. */
final class PostgresSession implements ReadSession {

    private static final int FIRST_FETCH = 32;
    private static final int MAX_FETCH = 1024;
    private static final int CHARACTERS_PER_FETCH = 1 << 20;

    /** Shows whose query it is, and keeps the driver from reusing a statement that was prepared for binary cells. */
    private static final String MARK = "/* rowcast */ ";

    // The snapshot is taken before the statement runs, so the position is read after it.
    private static final String VIEW = """
            select pg_catalog.pg_current_snapshot()::pg_catalog.text,
                   pg_catalog.pg_current_wal_insert_lsn()::pg_catalog.text
            """;

    private static final String BEGIN = "set transaction isolation level repeatable read, read only; "
            + Transactions.LIMIT_LOCK_WAITS + "; " + VIEW;

    private static final String LOCK_NOT_AVAILABLE = "55P03";

    // TRUNCATE and rewrites give a table a new file, which an older snapshot sees as empty. pg_class is read under the
    // snapshot, and pg_relation_filenode is not. The query's locks keep the files as it read them.
    private static final String END = """
            select exists(
                select from pg_catalog.pg_lock_status() l
                where l.pid = pg_catalog.pg_backend_pid() and l.locktype = 'relation'
                    and pg_catalog.pg_relation_filenode(l.relation) is not null
                    and not exists(
                        select from pg_catalog.pg_class c
                        where c.oid = l.relation and (c.relkind <> 'r'
                            or c.relfilenode in (0, pg_catalog.pg_relation_filenode(l.relation)))
                        offset 0)
                    and (pg_catalog.pg_identify_object(
                        'pg_catalog.pg_class'::pg_catalog.regclass, l.relation, 0)).type = 'table');
            rollback
            """;

    private final DatabaseSchema schema;
    private final Transactions transactions;
    private final Describer describer;
    private final Duration timeout;

    PostgresSession(DatabaseSchema schema, Connection connection, Duration timeout) throws SQLException {
        this(schema, new Transactions(schema, connection, timeout), timeout);
    }

    private PostgresSession(DatabaseSchema schema, Transactions transactions, Duration timeout) {
        this.schema = schema;
        this.transactions = transactions;
        this.describer = new Describer(transactions, schema);
        this.timeout = timeout;
    }

    @Override
    public ReadSession as(Caller caller) {
        return as(caller, Set.of());
    }

    @Override
    public ReadSession as(Caller caller, Set<String> settings) {
        return new PostgresSession(schema, transactions.as(caller, settings), timeout);
    }

    @Override
    public Description describe(String sql, List<@Nullable String> binds) throws SQLException {
        return describer.describe(sql, binds);
    }

    @Override
    public Calls calls(List<List<Token>> texts, List<@Nullable String> binds) throws SQLException {
        return transactions.run(false, () -> CallFinder.find(transactions, texts, binds));
    }

    @Override
    public String accessStamp() throws SQLException {
        return transactions.single(AccessStamp.SQL, row -> row.getString(1));
    }

    @Override
    public String role() throws SQLException {
        return transactions.single("select current_user", row -> row.getString(1));
    }

    @Override
    public View view() throws SQLException {
        return transactions.single(VIEW, row -> new View(row.getString(1), row.getString(2)));
    }

    @Override
    public boolean read(
            String sql,
            List<@Nullable String> binds,
            boolean timedAsWhole,
            Predicate<View> begin,
            Predicate<@Nullable String[]> rows)
            throws SQLException {
        return transactions.run(true, () -> {
            try {
                return begin.test(begin()) && fetch(sql, binds, timedAsWhole, rows) && end();
            } catch (SQLException e) {
                if (LOCK_NOT_AVAILABLE.equals(e.getSQLState())) {
                    return false;
                }
                throw e;
            }
        });
    }

    @Override
    public Optional<QualifiedName> checkUntrusted(List<Token> query, Set<QualifiedName> readable, SyntaxRules syntax)
            throws SQLException {
        return transactions.run(false, () -> ClientQueryCheck.run(transactions.connection(), syntax, query, readable));
    }

    private View begin() throws SQLException {
        try (Statement statement = transactions.connection().createStatement()) {
            statement.execute(BEGIN);
            // Past the two settings.
            statement.getMoreResults();
            statement.getMoreResults();
            ResultSet row = statement.getResultSet();
            row.next();
            return new View(row.getString(1), row.getString(2));
        }
    }

    private boolean fetch(
            String sql, List<@Nullable String> binds, boolean timedAsWhole, Predicate<@Nullable String[]> sink)
            throws SQLException {
        ReadTimer timer = new ReadTimer(timeout);
        try (PreparedStatement statement = Driver.prepare(transactions.connection(), MARK + sql, binds)) {
            statement.setFetchSize(FIRST_FETCH);
            ResultSet rows = statement.executeQuery();
            int columns = rows.getMetaData().getColumnCount();
            long widest = 0;
            while (rows.next()) {
                @Nullable String[] row = new String[columns];
                long width = 1;
                for (int i = 0; i < columns; i++) {
                    String cell = rows.getString(i + 1);
                    row[i] = cell;
                    width += cell == null ? 0 : cell.length();
                }
                if (width > widest) {
                    widest = width;
                    rows.setFetchSize((int) Math.max(1, Math.min(MAX_FETCH, CHARACTERS_PER_FETCH / widest)));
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

    /** Ends the transaction, and tells whether every table that it read was the one that its snapshot knows. */
    private boolean end() throws SQLException {
        try (Statement statement = transactions.connection().createStatement()) {
            statement.execute(END);
            ResultSet row = statement.getResultSet();
            return row.next() && !row.getBoolean(1);
        }
    }
}
