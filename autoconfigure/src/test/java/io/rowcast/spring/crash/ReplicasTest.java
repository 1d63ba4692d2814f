package io.rowcast.spring.crash;

import io.rowcast.spring.internal.capture.TestDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Three processes under load, with a kill, a pause and a rolling restart. {@code -Drowcast.replicas.rounds} deals every {@link
 * Upset} that often, and {@code -Drowcast.replicas.seed} chooses the order, the instants and the writes.
 */
class ReplicasTest {

    private static final long SEED = Long.getLong("rowcast.replicas.seed", 1);
    private static final int ROUNDS = Integer.getInteger("rowcast.replicas.rounds", 0);
    private static final String UPSETS = System.getProperty("rowcast.replicas.upsets", "");

    @ParameterizedTest
    @MethodSource("modes")
    void threeInstancesDoTheWorkOnce(Mode mode, @TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder)
            throws Exception {
        TestDatabase.installedProgram("pg_ctl");
        SplittableRandom random = new SplittableRandom(SEED);
        List<Upset> upsets = plan(new Random(random.nextLong()));
        System.out.println("Three instances in mode " + mode + ", with seed " + SEED + " and logs in " + folder);

        try (Mode.Surroundings surroundings = mode.start();
                ReplicasRun run = new ReplicasRun(folder, random, surroundings.arguments())) {
            run.startAtOnce();
            for (Upset upset : upsets) {
                System.out.println(upset + ": " + run.deal(upset));
            }
            System.out.println(run.finish());
        }
    }

    static Stream<Mode> modes() {
        String only = System.getProperty("rowcast.replicas.mode");
        return only == null ? Stream.of(Mode.KAFKA, Mode.DATABASE) : Stream.of(Mode.valueOf(only));
    }

    private static List<Upset> plan(Random random) {
        List<Upset> upsets = new ArrayList<>();
        if (!UPSETS.isEmpty()) {
            Stream.of(UPSETS.split(",")).map(Upset::valueOf).forEach(upsets::add);
        } else {
            for (int round = 0; round < Math.max(1, ROUNDS); round++) {
                List<Upset> some = new ArrayList<>(
                        ROUNDS > 0
                                ? List.of(Upset.values())
                                : List.of(Upset.KILL_HOLDER, Upset.PAUSE_HOLDER, Upset.ROLLING_RESTART));
                Collections.shuffle(some, random);
                upsets.addAll(some);
            }
        }
        if (!upsets.contains(Upset.ROLLING_RESTART)) {
            // The verdict needs the newer release's results.
            upsets.add(Upset.ROLLING_RESTART);
        }
        return upsets;
    }
}
