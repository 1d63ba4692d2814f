package io.rowcast.engine;

import io.rowcast.internal.read.ReadStatement;
import io.rowcast.internal.read.RereadPlan;
import io.rowcast.throwaway.ThrowawayPostgres;
import io.rowcast.throwaway.common.SqlAnswers;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A real database, with a reader to inspect queries on it. */
final class InspectedShop implements AutoCloseable {

    private final Connection writer;
    private final Connection reading;
    private final Catalog catalog;
    private final JdbcReader reader;

    InspectedShop(String ddl) throws SQLException {
        this(ddl, Map.of());
    }

    InspectedShop(String ddl, Map<String, String> views) throws SQLException {
        ThrowawayPostgres server = ThrowawayPostgres.shared();
        String database = server.createDatabase();
        writer = server.connect(database);
        reading = server.connect(database);
        execute("set synchronous_commit = off; " + ddl);
        catalog = Catalog.read(writer).withViews(views);
        reader = new JdbcReader(catalog, reading, Duration.ofMinutes(1));
    }

    Catalog catalog() {
        return catalog;
    }

    JdbcReader reader() {
        return reader;
    }

    /** A position that every fence so far lies before. */
    String nextPosition() throws SQLException {
        return String.valueOf(returned("select pg_current_wal_insert_lsn() + 1").get(0)[0]);
    }

    /** Runs a statement, and gives the text of the cells that it returns. */
    List<@Nullable Object[]> returned(String sql) throws SQLException {
        return SqlAnswers.rows(writer, sql).stream().map(List::toArray).toList();
    }

    RereadPlan inspect(String sql, @Nullable Object... binds) throws SQLException {
        return reader.inspect(Query.of(sql, binds)).plan();
    }

    List<List<@Nullable String>> rows(ReadStatement statement) throws SQLException {
        return RecordedRead.rows(reader, statement);
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = writer.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        reading.close();
        writer.close();
    }
}
