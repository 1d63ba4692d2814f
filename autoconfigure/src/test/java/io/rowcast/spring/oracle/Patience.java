package io.rowcast.spring.oracle;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;

/** Waits long enough for a loaded machine. */
final class Patience {

    static final Duration LIMIT = Duration.ofSeconds(90);

    private Patience() {}

    static void until(String what, Callable<Boolean> condition) {
        Awaitility.await(what)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(LIMIT)
                .until(condition);
    }
}
