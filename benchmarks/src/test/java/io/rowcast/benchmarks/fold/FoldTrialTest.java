package io.rowcast.benchmarks.fold;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.benchmarks.engine.EngineKind;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FoldTrialTest {

    /** The pool is so small that the check goes through more than one lap. */
    @ParameterizedTest
    @EnumSource
    void rowcastReportsTheValuesOfPlainArithmetic(FoldScenario scenario) {
        try (FoldTrial trial = new FoldTrial(EngineKind.ROWCAST, new FoldWorkload(scenario, 1000, 100))) {
            trial.subscribe();
            assertThat(trial.check()).isGreaterThan(2000);
        }
    }

    @Test
    void anyDifferenceInValuesFailsTheRun() {
        PlainTotals.Group group = new PlainTotals.Group(1, null);
        PlainTotals.Value right = new PlainTotals.Value(2, 5e10);
        List<Map<PlainTotals.Group, PlainTotals.Value>> wrong = List.of(
                Map.of(),
                Map.of(new PlainTotals.Group(2, null), right),
                Map.of(group, right, new PlainTotals.Group(2, null), right),
                Map.of(group, new PlainTotals.Value(3, 5e10)),
                Map.of(group, new PlainTotals.Value(2, 5e10 + 1)));
        for (Map<PlainTotals.Group, PlainTotals.Value> actual : wrong) {
            assertThatThrownBy(() -> FoldTrial.requireSame(EngineKind.ESPER, actual, Map.of(group, right)))
                    .hasMessageStartingWith("esper reports");
        }
    }
}
