package io.rowcast.spring.oracle;

import java.util.List;
import java.util.SplittableRandom;

/** Seeded choices, for one thread. */
final class Dice {

    private final SplittableRandom random;

    Dice(long seed) {
        this.random = new SplittableRandom(seed);
    }

    /** For another thread, whose timing must not change what this one rolls. */
    Dice fork() {
        return new Dice(random.nextLong());
    }

    /** Both ends are included. */
    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    String pick(String... choices) {
        return pick(List.of(choices));
    }
}
