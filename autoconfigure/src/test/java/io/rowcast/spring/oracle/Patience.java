package io.rowcast.spring.oracle;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** Waits long enough for a loaded machine. */
final class Patience {

    static final Duration LIMIT = Duration.ofSeconds(90);

    private Patience() {}

    static void until(String what, Callable<Boolean> condition) {
        await(what).until(condition);
    }

    static void untilAsserted(ThrowingRunnable assertion) {
        await("an assertion").untilAsserted(assertion);
    }

    private static ConditionFactory await(String what) {
        return Awaitility.await(what)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(LIMIT);
    }
}
