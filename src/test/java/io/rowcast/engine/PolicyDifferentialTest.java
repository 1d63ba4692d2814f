package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.rowcast.engine.PolicyQuery.Shape;
import io.rowcast.engine.PolicyRun.Hazard;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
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

    /** One seed draws one set of policies, which may leave a tier or an event out. */
    private static final int SPARE_SEEDS = 4;

    @Test
    void resultsFollowTransfersAndMemberships() throws SQLException {
        List<String> wanted = new ArrayList<>(List.of("MATCH folded", "FOLD folded", "RETAIN folded", "REREAD"));
        EnumSet.complementOf(EnumSet.of(Shape.FRAGILE)).forEach(shape -> wanted.add(shape.name()));

        run(EnumSet.noneOf(Hazard.class), wanted);
    }

    @Test
    void resultsHoldAmidRestartsAndChangesOfTheRules() throws SQLException {
        run(
                EnumSet.of(Hazard.FAILING_ROWS, Hazard.RESTARTS, Hazard.RULE_CHANGES),
                List.of("EVALUATION_FAILED", "replaced", "restored", "restored under other rules"));
    }

    @Test
    void resultsHoldWithoutOldRowsAndPastQuotasToo() throws SQLException {
        run(EnumSet.allOf(Hazard.class), List.of("RETAIN folded", "REREAD", "replaced", "restored", "denied"));
    }

    /** Fails unless all that is wanted has come about. */
    private static void run(Set<Hazard> hazards, List<String> wanted) throws SQLException {
        Map<String, Integer> seen = new TreeMap<>();
        for (int i = 0; i < SEEDS + (seen.keySet().containsAll(wanted) ? 0 : SPARE_SEEDS); i++) {
            int seed = FIRST_SEED + i;
            try (PolicyRun run = new PolicyRun(seed, hazards)) {
                assertThatCode(run::run).as("seed " + seed).doesNotThrowAnyException();
                assertThat(run.faults()).as("seed " + seed).isEmpty();
                run.seen().forEach((event, times) -> seen.merge(event, times, Integer::sum));
            }
        }
        assertThat(seen.get("marks")).as("marks that were sent, and checked").isPositive();
        assertThat(seen.keySet()).containsAll(wanted);
    }
}
