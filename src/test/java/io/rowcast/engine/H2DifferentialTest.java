package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.Tier;
import io.rowcast.internal.dialect.ReadSession;
import io.rowcast.internal.read.ReadStatement;
import io.rowcast.internal.read.ReadStatements;
import io.rowcast.internal.type.SqlType;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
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
        String mode = H2Oracle.MODES.get(seed % H2Oracle.MODES.size());
        H2Generator generator = new H2Generator(seed, mode);
        String url = H2Oracle.url(
                List.of("", ";TIME ZONE=Europe/Berlin", ";DATABASE_TO_LOWER=TRUE", ";DEFAULT_NULL_ORDERING=HIGH")
                                .get(seed % 4)
                        + ";MODE=" + mode);
        try (Connection connection = H2Oracle.open(url, generator.schema());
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

    /** H2 has no TUMBLE or HOP to compare with, so its first read and the engine's own changes must come to the same. */
    @ParameterizedTest
    @MethodSource("seeds")
    void windowsThatAreReadEqualThoseThatAreFolded(int seed) throws SQLException {
        String mode = H2Oracle.MODES.get(seed % H2Oracle.MODES.size());
        H2Generator generator = new H2Generator(seed, mode);
        try (Connection h2 =
                H2Oracle.open(H2Oracle.url(";TIME ZONE=America/Denver;MODE=" + mode), generator.schema())) {
            Catalog catalog = Catalog.read(h2);
            for (Query write : generator.writes(40)) {
                h2.createStatement().execute(write.sql());
            }
            List<RowChange> rows = H2Oracle.inserts(h2, catalog.table("item"));
            ReadSession session = catalog.dialect().reads().open(catalog.schema(), h2, Duration.ofMinutes(1));
            JdbcReader reader = new JdbcReader(catalog, h2, Duration.ofMinutes(1));
            ReadStatements statements = new ReadStatements(catalog.dialect(), catalog.analyzer(), catalog.values());
            for (int i = 0; i < 10; i++) {
                String sql = "select id, window_start, window_end from " + generator.windows();
                SubscriptionEngine engine = new SubscriptionEngine(catalog);
                engine.register(Request.of("q", Query.of(sql)));
                List<Change<Row>> changes = engine.dispatch(Transaction.of("0/1", rows))
                        .batches()
                        .get(0)
                        .changes();
                List<String> own = changes.stream()
                        .map(change -> change.row().get(0) + " " + change.row().get(1) + " "
                                + change.row().get(2))
                        .toList();
                SqlType type = engine.describe(Query.of(sql)).columns().get(1).sqlType();
                for (ReadStatement statement : List.of(
                        statements.rows(sql, new Object[0]),
                        reader.inspect(Query.of(sql)).plan().statement())) {
                    List<String> read = new ArrayList<>();
                    session.read(
                            statement.sql(),
                            statement.binds(),
                            true,
                            view -> true,
                            row -> read.add(row[0] + " " + catalog.values().parse(type, row[1]) + " "
                                    + catalog.values().parse(type, row[2])));
                    assertThat(read).as(sql).containsExactlyInAnyOrderElementsOf(own);
                }
            }
        }
    }
}
