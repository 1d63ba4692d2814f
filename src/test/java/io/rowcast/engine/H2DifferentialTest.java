package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Tier;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class H2DifferentialTest {

    private static final int QUERIES = 60;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("rowcast.seeds", 4));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void randomQueriesFollowH2ThroughRandomWrites(int seed) throws SQLException {
        H2Generator generator = new H2Generator(seed);
        String url = H2Oracle.url(
                List.of("", ";TIME ZONE=Europe/Berlin", ";DATABASE_TO_LOWER=TRUE", ";DEFAULT_NULL_ORDERING=HIGH")
                        .get(seed % 4));
        try (Connection connection = H2Oracle.open(url, H2Generator.SCHEMA);
                Connection reading = DriverManager.getConnection(url)) {
            JdbcDifferential run = new JdbcDifferential(connection, reading, new H2Oracle());
            run.commit(generator.writes(25));
            List<Tier> tiers = new ArrayList<>();
            for (int round = 0; round < 6; round++) {
                for (int i = 0; round < 3 && i < QUERIES / 3; i++) {
                    Query query = generator.query();
                    if (prepares(connection, query)) {
                        tiers.add(run.follow(query));
                    }
                }
                run.commit(generator.writes(5));
            }
            assertThat(tiers).contains(Tier.MATCH, Tier.FOLD, Tier.RETAIN);
            assertThat(Collections.frequency(tiers, Tier.REREAD)).isLessThan(QUERIES / 3);
            assertThat(run.compared()).isGreaterThan(QUERIES);
        }
    }

    /** H2 works out constants as it prepares, and so may divide by zero then. */
    private static boolean prepares(Connection connection, Query query) {
        try {
            connection.prepareStatement(query.sql()).close();
            return true;
        } catch (SQLException e) {
            return !e.getSQLState().startsWith("22");
        }
    }
}
