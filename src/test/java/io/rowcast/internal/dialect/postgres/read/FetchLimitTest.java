package io.rowcast.internal.dialect.postgres.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.internal.dialect.ReadSession;
import io.rowcast.internal.dialect.postgres.catalog.LiveCatalog;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FetchLimitTest {

    private static final ThrowawayPostgres POSTGRES = ThrowawayPostgres.shared();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select repeat('x', 5000000)",
                "select repeat('x', case when n < 100 then 1 else 20000 end) from generate_series(1, 2000) n"
            })
    void boundsEachFetchButNotTheAnswer(String oversized) throws SQLException {
        try (Connection connection = POSTGRES.connect("postgres")) {
            ReadSession session = new PostgresSession(LiveCatalog.read(connection), connection, Duration.ofMinutes(1));
            FetchLimit.set(connection, 4_000_000);

            assertThat(rows(session, "select repeat('x', 10000) from generate_series(1, 1000)"))
                    .isEqualTo(1000);
            assertThatThrownBy(() -> rows(session, oversized)).hasMessageStartingWith("LIMIT_EXCEEDED");
            assertThat(connection.isClosed()).isTrue();
        }
    }

    @Test
    void keepsTheLimitOfTheUrl() throws SQLException {
        try (Connection connection = DriverManager.getConnection(POSTGRES.url("postgres") + "&maxResultBuffer=4M")) {
            ReadSession session = new PostgresSession(LiveCatalog.read(connection), connection, Duration.ofMinutes(1));

            assertThatThrownBy(() -> rows(session, "select repeat('x', 5000000)"))
                    .hasMessageStartingWith("LIMIT_EXCEEDED");
        }
    }

    private static int rows(ReadSession session, String sql) throws SQLException {
        AtomicInteger rows = new AtomicInteger();
        session.read(sql, List.of(), false, view -> true, row -> rows.incrementAndGet() > 0);
        return rows.get();
    }
}
