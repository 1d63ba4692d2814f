package io.rowcast.spring.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.ChangeBatch;
import io.rowcast.Tier;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;

/** Counts what a run delivered, so that one in which nothing happened cannot pass. */
final class Coverage {

    private final Map<String, Integer> counts = new ConcurrentSkipListMap<>();

    void add(Tier tier, ChangeBatch<?> batch) {
        batch.changes().forEach(change -> count(tier + " " + change.cause() + " " + change.kind()));
        if (!batch.complete()) {
            count(tier + " " + batch.changes().get(0).cause() + " spanning batches");
        }
    }

    void assertExercised(Tier tier) {
        assertThat(counts)
                .containsKeys(
                        tier + " SNAPSHOT INSERTED",
                        tier + " SNAPSHOT spanning batches",
                        tier + " WRITE INSERTED",
                        tier + " WRITE UPDATED",
                        tier + " WRITE DELETED",
                        tier + " WRITE spanning batches");
    }

    Set<String> seen() {
        return counts.keySet();
    }

    @Override
    public String toString() {
        return counts.toString();
    }

    private void count(String what) {
        counts.merge(what, 1, Integer::sum);
    }
}
