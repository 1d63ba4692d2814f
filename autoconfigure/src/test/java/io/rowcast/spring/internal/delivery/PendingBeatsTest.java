package io.rowcast.spring.internal.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.engine.Fence;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class PendingBeatsTest {
    private final PendingBeats beats = new PendingBeats();

    @Test
    void beatWaitsForACommitPastItsFence() {
        long first = add(1);
        add(2);
        long third = add(3);

        assertThat(beats.takePassedBy(position(1))).isNull();
        assertThat(beats.takePassedBy(position(3))).isEqualTo(Instant.ofEpochSecond(2));
        assertThat(beats.isTaken(first)).isTrue();
        assertThat(beats.isTaken(third)).isFalse();
    }

    @Test
    void pastTheLimitTimeComesLaterAndNeverEarlier() {
        int last = PendingBeats.MOST + 10;
        for (int i = 1; i <= last; i++) {
            add(i);
        }

        assertThat(beats.takePassedBy(position(last))).isEqualTo(Instant.ofEpochSecond(PendingBeats.MOST - 1));
        assertThat(beats.isTaken(PendingBeats.MOST)).isFalse();
        assertThat(beats.takePassedBy(position(last + 1))).isEqualTo(Instant.ofEpochSecond(last));
        assertThat(beats.isTaken(PendingBeats.MOST)).isTrue();
    }

    private long add(int step) {
        return beats.add(Instant.ofEpochSecond(step), Fence.postgres("1:1:", position(step)));
    }

    private static String position(int step) {
        return "0/" + Integer.toHexString(step);
    }
}
