package io.rowcast.spring.oracle;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.throwaway.PostgresPrograms;
import io.rowcast.throwaway.ThrowawayPostgres;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A short run of {@link OracleTest} for each other source and server. All of that runs on one of them with {@code
 * -Drowcast.source.type=pgoutput} and {@code -Drowcast.postgres.home}.
 */
class SourcesOracleTest {

    private static final long SEED = Long.getLong("rowcast.seed", 1);

    @ParameterizedTest
    @ValueSource(strings = {"pgoutput", "wal2json"})
    void resultsEqualTheDatabase(String type) throws Exception {
        try (ThrowawayPostgres server = Database.startServer()) {
            run(server, type);
        }
    }

    /** conda-forge has no wal2json. */
    @ParameterizedTest
    @ValueSource(strings = {"auto", "pgoutput"})
    void resultsEqualTheNewestDatabase(String type) throws Exception {
        assumeTrue(
                PostgresPrograms.newestServer().isPresent() || PostgresPrograms.areRequired(),
                "conda-forge's PostgreSQL is not installed");
        try (ThrowawayPostgres server =
                ThrowawayPostgres.start(PostgresPrograms.newestServer().orElseThrow(), Database.SERVER_SETTINGS)) {
            run(server, type);
        }
    }

    private static void run(ThrowawayPostgres server, String type) throws Exception {
        try (Database database = new Database(server, "", TestDatabase.sourceType(type, server))) {
            OracleTest.run(database, new TaskWorkload(), OracleTest.taskFamilies(database), SEED, 2);
        }
    }
}
