package io.rowcast.spring.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.spring.internal.store.Segment;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SegmentCacheTest {

    private final SegmentCache cache = new SegmentCache(25_000);

    @Test
    void findsOnlyTheSegmentThatHoldsTheBatch() {
        Segment segment = new Segment(7, 3, 5, new byte[10]);
        cache.add(segment);

        assertThat(LongStream.rangeClosed(1, 7).filter(sequence -> segment.equals(cache.find(7, sequence))))
                .containsExactly(3L, 4L, 5L);
        assertThat(cache.find(6, 4)).isNull();
        cache.forget(7, 5);
        assertThat(cache.find(7, 5)).isNotNull();
        cache.forget(7, 6);
        assertThat(cache.find(7, 5)).isNull();
    }

    @Test
    void dropsTheOldestOfAnySubscriptionAndKeepsNoneThatIsTooLarge() {
        for (long subscription = 1; subscription <= 3; subscription++) {
            cache.add(new Segment(subscription, 1, 1, new byte[10_000]));
        }
        cache.add(new Segment(4, 1, 1, new byte[25_000]));

        assertThat(LongStream.rangeClosed(1, 4).filter(subscription -> cache.find(subscription, 1) != null))
                .containsExactly(2L, 3L);
    }
}
