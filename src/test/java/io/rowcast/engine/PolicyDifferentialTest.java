package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.rowcast.engine.PolicyQuery.Shape;
import io.rowcast.engine.PolicyRun.Hazard;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/**
 * Under random policies, each caller's result equals what a real PostgreSQL shows that caller, and nothing that it is sent comes
 * from a row which it could not see. {@code -Drowcast.seeds=50} runs more, from {@code -Drowcast.firstSeed}.
 */
class PolicyDifferentialTest {
    private static final int FIRST_SEED = Integer.getInteger("rowcast.firstSeed", 1);
    private static final int SEEDS = Integer.getInteger("rowcast.seeds", 1);

    @Test
    void resultsFollowTransfersAndMemberships() throws SQLException {
        Map<String, Integer> seen = run(EnumSet.noneOf(Hazard.class));

        assertThat(EnumSet.complementOf(EnumSet.of(Shape.FRAGILE)))
                .allSatisfy(shape -> assertThat(seen).containsKey(shape.name()));
        assertThat(seen).containsKeys("MATCH folded", "FOLD folded", "RETAIN folded", "REREAD");
    }

    @Test
    void resultsHoldAmidRestartsAndChangesOfTheRules() throws SQLException {
        assertThat(run(EnumSet.of(Hazard.FAILING_ROWS, Hazard.RESTARTS, Hazard.RULE_CHANGES)))
                .containsKeys("EVALUATION_FAILED", "replaced", "restored", "restored under other rules");
    }

    @Test
    void resultsHoldWithoutOldRowsAndPastQuotasToo() throws SQLException {
        assertThat(run(EnumSet.allOf(Hazard.class)))
                .containsKeys("RETAIN folded", "REREAD", "replaced", "restored", "denied");
    }

    private static Map<String, Integer> run(Set<Hazard> hazards) throws SQLException {
        Map<String, Integer> seen = new TreeMap<>();
        for (int seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
            try (PolicyRun run = new PolicyRun(seed, hazards)) {
                assertThatCode(run::run).as("seed " + seed).doesNotThrowAnyException();
                assertThat(run.faults()).as("seed " + seed).isEmpty();
                run.seen().forEach((event, times) -> seen.merge(event, times, Integer::sum));
            }
        }
        assertThat(seen.get("marks")).as("marks that were sent, and checked").isPositive();
        return seen;
    }
}
