package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.rowcast.engine.RetainQuery.Shape;
import io.rowcast.engine.RetainRun.Hazard;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/**
 * Random queries of tier RETAIN equal a real PostgreSQL's results after each of its commits. {@code -Drowcast.seeds=50} runs
 * more, from {@code -Drowcast.firstSeed}.
 */
class RetainDifferentialTest {
    private static final int FIRST_SEED = Integer.getInteger("rowcast.firstSeed", 1);
    private static final int SEEDS = Integer.getInteger("rowcast.seeds", 1);

    @Test
    void everyShapeStaysExactWithoutAReadAfterItsSnapshot() throws SQLException {
        Map<String, Integer> seen = run(70, EnumSet.noneOf(Hazard.class));

        assertThat(EnumSet.complementOf(EnumSet.of(Shape.FRAGILE, Shape.ROWWISE)))
                .allSatisfy(shape -> assertThat(seen).containsKey(shape.name()));
        assertThat(seen)
                .containsKeys(
                        "RETAIN WRITE INSERTED",
                        "RETAIN WRITE UPDATED",
                        "RETAIN WRITE DELETED",
                        "RETAIN TRUNCATE DELETED")
                .doesNotContainKeys("read after the snapshot", "re-read", "REREAD at rest");
    }

    @Test
    void retainedRowsSupplyWhatTheLogLeavesOut() throws SQLException {
        assertThat(run(25, EnumSet.of(Hazard.PARTIAL_OLD_ROWS)))
                .containsKeys("ROWWISE", "read after the snapshot")
                .doesNotContainKey("re-read");
    }

    @Test
    void resultsRecoverFromRowsThatFail() throws SQLException {
        assertThat(run(25, EnumSet.of(Hazard.FAILING_ROWS))).containsKeys("FRAGILE", "EVALUATION_FAILED", "recovered");
    }

    @Test
    void aRestoredEngineGoesOnWithoutARead() throws SQLException {
        assertThat(run(25, EnumSet.of(Hazard.RESTARTS))).containsKeys("restart without a read", "restart amid reads");
    }

    @Test
    void aQuotaEndsRetentionForItsSubscriptionAlone() throws SQLException {
        assertThat(run(25, EnumSet.of(Hazard.QUOTAS)))
                .containsKeys("QUOTA_EXCEEDED", "REREAD at rest", "RETAIN at rest");
    }

    @Test
    void resultsHoldUnderAllOfTheseAtOnce() throws SQLException {
        assertThat(run(25, EnumSet.allOf(Hazard.class)))
                .containsKeys("REREAD at rest", "RETAIN at rest", "restart amid reads", "gap");
    }

    private static Map<String, Integer> run(int queries, Set<Hazard> hazards) throws SQLException {
        Map<String, Integer> seen = new TreeMap<>();
        for (int seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
            try (RetainRun run = new RetainRun(seed, hazards, queries)) {
                assertThatCode(run::run).as("seed " + seed).doesNotThrowAnyException();
                assertThat(run.faults()).as("seed " + seed).isEmpty();
                run.seen().forEach((event, times) -> seen.merge(event, times, Integer::sum));
            }
        }
        return seen;
    }
}
