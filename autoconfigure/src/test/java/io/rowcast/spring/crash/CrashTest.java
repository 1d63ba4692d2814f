package io.rowcast.spring.crash;

import io.rowcast.spring.internal.capture.TestDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Deals each kind of {@link Blow} once. With {@code -Drowcast.crash.kills} it goes on until it has killed that often, and
 * {@code -Drowcast.crash.seed} chooses the order, the instants and the writes. A failed run leaves the victim's logs.
 */
class CrashTest {

    private static final long SEED = Long.getLong("rowcast.crash.seed", 1);
    private static final int KILLS = Integer.getInteger("rowcast.crash.kills", 0);

    private static final String BLOWS = System.getProperty("rowcast.crash.blows", "");
    private static final List<Blow> AFTER_A_KILL = List.of(Blow.KILL_IN_START_UP, Blow.KILL_IN_MERGE);

    @Test
    void nothingIsLostOrCountedTwice(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) throws Exception {
        TestDatabase.installedProgram("pg_ctl");
        long began = System.nanoTime();
        SplittableRandom random = new SplittableRandom(SEED);
        List<Blow> blows = plan(new Random(random.nextLong()));
        System.out.println("Crash run with seed " + SEED + " and logs in " + folder);

        try (CrashRun run = new CrashRun(folder, random)) {
            for (Blow blow : blows) {
                run.deal(blow);
                System.out.printf("%4d s  %s%n", secondsSince(began), blow);
            }
            System.out.println(run.finish());
        }

        System.out.printf(
                "Seed %d: %d kills in %d s, %s%n",
                SEED,
                kills(blows),
                secondsSince(began),
                blows.stream().collect(Collectors.groupingBy(blow -> blow, TreeMap::new, Collectors.counting())));
    }

    private static List<Blow> plan(Random random) {
        if (!BLOWS.isEmpty()) {
            return Stream.of(BLOWS.split(",")).map(Blow::valueOf).toList();
        }
        List<Blow> blows = new ArrayList<>(KILLS > 0 ? Blow.OF_FIRST_START : List.of(Blow.KILL_IN_FIRST_SNAPSHOT));
        do {
            List<Blow> round = new ArrayList<>(List.of(Blow.values()));
            round.removeAll(Blow.OF_FIRST_START);
            if (KILLS > 0) {
                round.addAll(Collections.nCopies(6, Blow.KILL_AT_RANDOM));
            }
            round.removeAll(AFTER_A_KILL);
            Collections.shuffle(round, random);
            round.addAll(round.indexOf(Blow.KILL_AT_RANDOM) + 1, AFTER_A_KILL);
            blows.addAll(round);
        } while (kills(blows) < KILLS);
        return blows;
    }

    private static long kills(List<Blow> blows) {
        return blows.stream().filter(Blow::killsVictim).count();
    }

    private static long secondsSince(long began) {
        return Duration.ofNanos(System.nanoTime() - began).toSeconds();
    }
}
