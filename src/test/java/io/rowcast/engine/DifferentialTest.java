package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random queries under random transactions agree with a real PostgreSQL. {@code -Drowcast.seeds=50} runs more. */
class DifferentialTest {

    private static final int QUERIES = 1000;
    private static final int TRANSACTIONS = 6;

    static IntStream seeds() {
        int first = Integer.getInteger("rowcast.firstSeed", 1);
        return IntStream.range(first, first + Integer.getInteger("rowcast.seeds", 3));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void foldedChangesEqualTheDatabasesResult(int seed) throws SQLException {
        Random random = new Random(seed);
        try (SampleDatabase database = new SampleDatabase(seed % 2 == 0 ? "UTC" : "America/New_York")) {
            DifferentialRun run = new DifferentialRun(database);
            QueryGenerator generator = new QueryGenerator(random, database);
            for (int i = 0; i < QUERIES; i++) {
                run.follow(generator.next());
            }
            SampleWriter writer = new SampleWriter(database);
            for (int i = 0; i < TRANSACTIONS; i++) {
                run.dispatch(writer.randomTransaction(random));
            }

            assertThat(run.differences()).isEmpty();
            assertThat(run.refusals()).hasSizeLessThan(QUERIES / 50);
            assertThat(run.tolerated()).hasSizeLessThan(QUERIES / 100);
            assertThat(run.followed()).hasSizeGreaterThan(QUERIES * 85 / 100);
            assertThat(run.rowsCompared()).isGreaterThan(QUERIES * 2);
            assertThat(run.errorsShared()).isGreaterThan(4 * run.errorsSkipped());
        }
    }
}
