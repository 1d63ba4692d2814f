package io.rowcast.benchmarks.retain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.throwaway.ThrowawayPostgres;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RetainTrialTest {

    private static final int SIZE = 1000;

    @ParameterizedTest
    @EnumSource(names = {"QUEUE", "JOIN", "LEADERBOARD"})
    void rowcastEndsWithTheRowsOfTheDatabase(RetainScenario scenario) throws Exception {
        assertThat(new RetainTrial(scenario, SIZE, Duration.ofMillis(1)).run(database()))
                .hasEntrySatisfying("delivered", changes -> assertThat(changes).isPositive());
    }

    @Test
    void aDatabaseThatDiffersFailsTheRun() throws Exception {
        String url = database();
        try (ShopDatabase database = new ShopDatabase(url)) {
            // No change touches this row, so only the comparison can tell.
            database.execute("insert into orders values (-1, 0, 0, 'NEW', 1000000, 0)");
        }

        assertThatThrownBy(() -> new RetainTrial(RetainScenario.TOP, SIZE, Duration.ofMillis(1)).run(url))
                .hasMessageContaining("are not the database's");
    }

    private static String database() throws Exception {
        ThrowawayPostgres postgres = ThrowawayPostgres.shared();
        String url = postgres.url(postgres.createDatabase());
        try (ShopDatabase database = new ShopDatabase(url)) {
            database.create(new Shop(RetainScenario.TOP, SIZE));
        }
        return url;
    }
}
