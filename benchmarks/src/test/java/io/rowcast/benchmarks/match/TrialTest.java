package io.rowcast.benchmarks.match;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.benchmarks.engine.EngineKind;
import io.rowcast.benchmarks.workload.Scenario;
import io.rowcast.benchmarks.workload.Workload;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class TrialTest {

    @ParameterizedTest
    @CsvSource({"W1, 242", "W2, 5096", "W3, 5346", "W4, 6908"})
    void workloadsHaveTheirKnownMatches(Scenario scenario, int matches) {
        Workload workload = new Workload(scenario, 100_000, Trial.CHECKED_EVENTS);

        assertThat(checkedMatches(EngineKind.SCAN, workload)).isEqualTo(matches);
        assertThat(checkedMatches(EngineKind.ROWCAST, workload)).isEqualTo(matches);
    }

    @ParameterizedTest
    @EnumSource(names = {"UPDATES", "TYPES", "SKEW", "CHURN", "BATCHES"})
    void rowcastAgreesWithTheScanOnVariations(Scenario scenario) {
        Workload workload = new Workload(scenario, 1000, Trial.CHECKED_EVENTS);

        assertThat(checkedMatches(EngineKind.ROWCAST, workload))
                .isPositive()
                .isEqualTo(checkedMatches(EngineKind.SCAN, workload));
    }

    @Test
    void shapesAreAThousandQueriesWithAboutTheMatchesOfW3() {
        Workload workload = new Workload(Scenario.SHAPES, 20_000, Trial.CHECKED_EVENTS);

        assertThat(workload.filters().stream()
                        .map(filter -> filter.shape().query())
                        .distinct())
                .hasSize(1000);
        assertThat(checkedMatches(EngineKind.ROWCAST, workload)).isBetween(4800, 5900);
    }

    @ParameterizedTest
    @EnumSource(names = {"W1", "W2", "W3", "W4"})
    void eventRulerAgreesWithTheScan(Scenario scenario) {
        assertThat(checkedMatches(EngineKind.RULER, new Workload(scenario, 40, Trial.CHECKED_EVENTS)))
                .isPositive();
    }

    @Test
    void anyDifferenceInMatchesFailsTheRun() {
        Trial.Match right = new Trial.Match(1, 2);
        Set<Trial.Match> expected = Set.of(right);

        assertThatThrownBy(() -> Trial.requireSame(EngineKind.ESPER, List.of(), expected))
                .hasMessageContaining("esper misses 1 of 1");
        assertThatThrownBy(() -> Trial.requireSame(EngineKind.ESPER, List.of(right, right), expected))
                .hasMessageContaining("twice");
        assertThatThrownBy(() -> Trial.requireSame(EngineKind.ESPER, List.of(new Trial.Match(2, 1)), expected))
                .hasMessageContaining("wrongly");
    }

    private static int checkedMatches(EngineKind engine, Workload workload) {
        try (Trial trial = new Trial(engine, workload)) {
            trial.subscribe();
            return trial.check();
        }
    }
}
