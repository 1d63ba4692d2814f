package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Caller;
import io.rowcast.Tier;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SqliteDifferentialTest {

    private static final int QUERIES = 60;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("rowcast.seeds", 8));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void randomQueriesFollowSqliteThroughRandomWrites(int seed) throws SQLException {
        SqliteGenerator generator = new SqliteGenerator(seed);
        try (Connection connection = SqliteOracle.open(SqliteGenerator.SCHEMA)) {
            JdbcDifferential run = new JdbcDifferential(connection, connection, new SqliteOracle());
            run.commit(generator.writes(25));
            List<Tier> tiers = new ArrayList<>();
            for (int round = 0; round < 6; round++) {
                for (int i = 0; round < 3 && i < QUERIES / 3; i++) {
                    tiers.add(run.follow(generator.query()));
                }
                run.commit(generator.writes(5));
            }
            assertThat(tiers).contains(Tier.MATCH, Tier.FOLD, Tier.RETAIN);
            assertThat(Collections.frequency(tiers, Tier.REREAD)).isLessThan(QUERIES / 3);
            assertThat(run.compared()).isGreaterThan(QUERIES);
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void callersGetTheRowsOfRandomReadRules(int seed) throws SQLException {
        SqliteGenerator generator = new SqliteGenerator(seed);
        try (Connection connection = SqliteOracle.open(SqliteGenerator.SCHEMA)) {
            JdbcDifferential run = new JdbcDifferential(connection, connection, new SqliteOracle());
            run.commit(generator.writes(25));
            Map<Caller, Query> ruleOf = new HashMap<>();
            AccessRules rules = AccessRules.read(run.catalog(), connection)
                    .withRule(run.catalog().table("t"), ruleOf::get);
            List<Tier> tiers = new ArrayList<>();
            for (int i = 0; i < 12; i++) {
                Caller caller = new Caller(null, Map.of("app.user", "user" + i));
                ruleOf.put(caller, generator.rule());
                tiers.add(run.follow(
                        Query.of("select id from t"), request -> request.as(caller, rules), ruleOf.get(caller)));
            }
            for (int round = 0; round < 4; round++) {
                run.commit(generator.writes(5));
            }
            assertThat(tiers).contains(Tier.RETAIN);
            assertThat(run.compared()).isPositive();
        }
    }
}
