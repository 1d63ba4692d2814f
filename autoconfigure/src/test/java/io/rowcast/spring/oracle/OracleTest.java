package io.rowcast.spring.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rowcast.throwaway.PostgresPrograms;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.TimeZone;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * {@code -Drowcast.seeds=20} runs more seeds, and {@code -Drowcast.seed=7} starts at another. To narrow a fault down,
 * {@code -Drowcast.families=join} keeps the families whose tier or name has a match for that expression.
 */
class OracleTest {

    private static final long FIRST_SEED = Long.getLong("rowcast.seed", 1);
    private static final TimeZone JVM_ZONE = TimeZone.getDefault();

    private static ThrowawayPostgres postgres;
    private static Database database;

    @BeforeAll
    static void start() throws IOException {
        // The sessions take this zone, which date_trunc must follow and a window must not.
        TimeZone.setDefault(TimeZone.getTimeZone("America/St_Johns"));
        postgres = Database.startServer();
        database = new Database(postgres, "");
    }

    @AfterAll
    static void stop() {
        database.close();
        postgres.close();
        TimeZone.setDefault(JVM_ZONE);
    }

    static LongStream seeds() {
        return LongStream.range(FIRST_SEED, FIRST_SEED + Long.getLong("rowcast.seeds", 1));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void snapshotsPlusChangesEqualTheDatabase(long seed) throws Exception {
        List<QueryFamily> families = taskFamilies(database);
        families.add(SqlFamilies.KEYLESS_TOTALS);
        run(database, new TaskWorkload(), families, seed, 4);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aggregatesHaveTheDatabasesTypesAndDigits(long seed) throws Exception {
        runWithLockstep(new SampleWorkload(), AggregateFamilies.all(), seed, 20);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void windowsEqualTheirPlainSql(long seed) throws Exception {
        runWithLockstep(new EventWorkload(EventWorkload.AWKWARD), WindowFamilies.ALL, seed, 6);
        database.declared().check(database);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void moneyHasTheSameTotalAfterEveryCompleteBatch(long seed) throws Exception {
        run(database, new Bank(), Bank.FAMILIES, seed, 4);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void windowsExpireAndCloseByTheClock(long seed) throws Exception {
        try (EvictionRun run = new EvictionRun(database, seed)) {
            run.run();
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void totalsRecoverAmidWritesFromARowThatCannotBeEvaluated(long seed) throws Exception {
        try (OracleRun run = new OracleRun(database, new Bank(), Bank.FRAGILE, seed)) {
            for (int round = 0; round < 2; round++) {
                run.roundWithFailure("EVALUATION_FAILED", () -> {
                    database.jdbc().update("insert into accounts (branch, balance) values (99, 0)");
                    database.rowcast().sync(Patience.LIMIT);
                    database.jdbc().update("update accounts set branch = 0 where branch = 99");
                });
            }
            run.assertExercised();
        }
    }

    @Test
    void resultsHoldWhenTheLogLacksOldRows() throws Exception {
        String options =
                "publish_via_partition_root" + (version(database) >= 18 ? ", publish_generated_columns = stored" : "");
        try (Database unprepared = new Database(
                postgres,
                "create publication keys_only for table " + Database.TABLES + " with (" + options + ")",
                "rowcast.source.setup=verify",
                "rowcast.source.name=keys_only")) {
            for (long seed : seeds().toArray()) {
                run(unprepared, new TaskWorkload(), withoutOldRows(taskFamilies(unprepared)), seed, 2);
                run(unprepared, new Bank(), withoutOldRows(Bank.FAMILIES), seed, 2);
                run(
                        unprepared,
                        new EventWorkload(EventWorkload.AWKWARD),
                        withoutOldRows(WindowFamilies.EACH_UNIT),
                        seed,
                        1);
            }
            assertThat(unprepared
                            .jdbc()
                            .queryForObject("select relreplident from pg_class where relname = 'tasks'", String.class))
                    .isEqualTo("d");
        }
    }

    @Test
    void resultsHoldWhileTransactionIdsWrapAround() throws Exception {
        assumeTrue(
                PostgresPrograms.installed("pg_resetwal").isPresent() || "true".equals(System.getenv("CI")),
                "pg_resetwal is not installed");
        long wrap = 3L << 32;
        try (ThrowawayPostgres aged = Database.startServer()) {
            aged.restartAtTransaction(wrap - 50_000);
            try (Database old = new Database(aged, "");
                    OracleRun tasks = new OracleRun(old, new TaskWorkload(), taskFamilies(old), FIRST_SEED)) {
                tasks.rounds(1);
                tasks.round(() -> {
                    assertThat(snapshotBound(old, "xmax")).isLessThan(wrap);
                    useTransactionIdsUpTo(old, wrap);
                    assertThat(snapshotBound(old, "xmin")).isLessThan(wrap);
                    assertThat(snapshotBound(old, "xmax")).isGreaterThan(wrap);
                });
                tasks.rounds(1);
                tasks.assertExercised();
            }
        }
    }

    static void run(Database on, Workload workload, List<QueryFamily> families, long seed, int rounds)
            throws Exception {
        try (OracleRun run = new OracleRun(on, workload, families, seed)) {
            run.rounds(rounds);
            run.assertExercised();
        }
    }

    private static void runWithLockstep(Workload workload, List<QueryFamily> families, long seed, int transactions)
            throws Exception {
        try (OracleRun run = new OracleRun(database, workload, families, seed)) {
            run.rounds(3);
            run.lockstep(transactions);
            run.assertExercised();
        }
    }

    static List<QueryFamily> taskFamilies(Database on) {
        List<QueryFamily> families = new ArrayList<>();
        families.addAll(SqlFamilies.ONE_TABLE);
        families.addAll(JpaFamilies.ONE_TABLE);
        families.addAll(SqlFamilies.RETAINED);
        families.addAll(JpaFamilies.RETAINED);
        families.addAll(SqlFamilies.READ_AGAIN);
        families.add(JpaFamilies.READ_AGAIN);
        families.add(SqlFamilies.omittedColumn(version(on)));
        return families;
    }

    private static List<QueryFamily> withoutOldRows(List<QueryFamily> families) {
        boolean generatedColumnsAreSent = version(database) >= 18;
        return families.stream()
                .map(family -> family.withoutOldRows(generatedColumnsAreSent))
                .toList();
    }

    private static int version(Database on) {
        return on.jdbc().queryForObject("select current_setting('server_version_num')::int / 10000", Integer.class);
    }

    private static long snapshotBound(Database on, String bound) {
        return on.jdbc().queryForObject("select pg_snapshot_" + bound + "(pg_current_snapshot())::text", Long.class);
    }

    private static void useTransactionIdsUpTo(Database on, long id) {
        on.jdbc().execute("do $$ begin while pg_current_xact_id() < '" + id + "' loop commit; end loop; end $$");
    }
}
