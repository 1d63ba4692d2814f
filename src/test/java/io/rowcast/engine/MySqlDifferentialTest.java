package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rowcast.Tier;
import io.rowcast.throwaway.mysql.Product;
import io.rowcast.throwaway.mysql.ThrowawayMySql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Random queries and transactions agree with MySQL and with MariaDB. {@code -Drowcast.seeds} runs more. */
class MySqlDifferentialTest {

    private static final int SEEDS = Integer.getInteger("rowcast.seeds", 4);
    private static final int FIRST_SEED = Integer.getInteger("rowcast.seed", 1);
    private static final int QUERIES = 40;

    @ParameterizedTest
    @EnumSource
    void resultsEqualTheServers(Product product) throws SQLException {
        assumeTrue(product.isExpected(), product + " is not installed");
        ThrowawayMySql server = ThrowawayMySql.shared(product);
        String database = server.createDatabase();
        server.execute(database, MySqlGenerator.SCHEMA);
        Map<Tier, Integer> tiers = new EnumMap<>(Tier.class);
        try (Connection writing = server.connect(database);
                Connection reading = server.connect(database);
                Statement settings = writing.createStatement()) {
            settings.execute("set sql_mode = 'STRICT_ALL_TABLES'");
            MySqlOracle oracle = new MySqlOracle(writing);
            JdbcDifferential differential = new JdbcDifferential(writing, reading, oracle);
            for (int seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
                MySqlGenerator generator = new MySqlGenerator(seed);
                differential.commit(Stream.generate(generator::write).limit(25).toList());
                for (Query query :
                        Stream.generate(generator::query).limit(QUERIES).toList()) {
                    if (runs(query, oracle)) {
                        tiers.merge(differential.follow(query), 1, Integer::sum);
                    }
                }
                for (int i = 0; i < 3; i++) {
                    differential.commit(
                            Stream.generate(generator::write).limit(4).toList());
                }
                differential.forget();
            }
            assertThat(differential.compared()).isGreaterThan(SEEDS * QUERIES * 3);
        }
        assertThat(tiers).containsKeys(Tier.MATCH, Tier.FOLD, Tier.RETAIN);
        assertThat(tiers.getOrDefault(Tier.REREAD, 0)).as("of %s", tiers).isLessThan(SEEDS * QUERIES / 5);
    }

    /** One whose values overflow has no answer to compare. */
    private static boolean runs(Query query, MySqlOracle oracle) throws SQLException {
        try (PreparedStatement statement = oracle.prepare(oracle.connection(), query)) {
            return statement.execute();
        } catch (SQLException e) {
            if (!String.valueOf(e.getSQLState()).startsWith("22")) {
                throw new SQLException(query.toString(), e);
            }
            return false;
        }
    }
}
