package io.rowcast.benchmarks.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.benchmarks.rules.RuleScenario.Side;
import io.rowcast.throwaway.ThrowawayPostgres;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RulesTrialTest {

    private static final int PEOPLE = 30;
    private static final int CHANGES = 1000;

    @ParameterizedTest
    @EnumSource
    void bothSidesDeliverTheSame(RuleScenario scenario) throws Exception {
        String url = database(scenario.policy);

        assertThat(RulesTrial.run(scenario, Side.POLICY, url, PEOPLE, CHANGES).get("delivered"))
                .isGreaterThan(CHANGES)
                .isEqualTo(RulesTrial.run(scenario, Side.BASELINE, url, PEOPLE, CHANGES)
                        .get("delivered"));
    }

    @ParameterizedTest
    @CsvSource({"true, delivers what it should not", "false, does not deliver"})
    void aPolicyThatAdmitsOtherRowsFailsTheRun(String policy, String complaint) {
        String url = database(policy);

        assertThatThrownBy(() -> RulesTrial.run(RuleScenario.IDENTITY, Side.POLICY, url, PEOPLE, CHANGES))
                .hasMessageContaining(complaint);
    }

    private static String database(String policy) {
        return DeskDatabase.create(ThrowawayPostgres.shared(), new HelpDesk(PEOPLE), policy);
    }
}
