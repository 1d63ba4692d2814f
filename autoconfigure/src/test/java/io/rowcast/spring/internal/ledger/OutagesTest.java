package io.rowcast.spring.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataAccessResourceFailureException;

class OutagesTest {

    @Test
    void unreachableDatabaseOrServiceIsAnOutage() {
        assertThat(List.of(
                        new IllegalStateException(new SQLException("", "08006")),
                        new SQLException("", "53100"),
                        new SQLException("", "40001"),
                        new SQLTransientConnectionException(),
                        new DataAccessResourceFailureException("", new IOException())))
                .allMatch(Outages::isOutage);
    }

    @Test
    void whatOneRowCanCauseIsNot() {
        assertThat(List.of(
                        new DataAccessResourceFailureException("", new SQLException("", "54000")),
                        new SQLException("", "57014"),
                        new SQLException("", "23505"),
                        new IOException()))
                .noneMatch(Outages::isOutage);
    }
}
