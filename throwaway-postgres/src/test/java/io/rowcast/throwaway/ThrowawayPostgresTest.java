package io.rowcast.throwaway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ThrowawayPostgresTest {

    @ParameterizedTest(name = "embedded binaries: {0}")
    @ValueSource(booleans = {false, true})
    void startsWithLogicalReplicationAndStops(boolean embedded) throws SQLException {
        System.setProperty(PostgresPrograms.IGNORE_INSTALLED, Boolean.toString(embedded));
        ThrowawayPostgres postgres = ThrowawayPostgres.start(Map.of());
        try (postgres;
                Connection connection = postgres.connect(postgres.createDatabase());
                ResultSet level = connection.createStatement().executeQuery("show wal_level")) {
            level.next();
            assertThat(level.getString(1)).isEqualTo("logical");
        } finally {
            System.clearProperty(PostgresPrograms.IGNORE_INSTALLED);
        }
        assertThatThrownBy(() -> postgres.connect("postgres")).isInstanceOf(SQLException.class);
    }
}
