package io.rowcast.spring.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RetentionTest {

    private static final byte[] EVENT = new byte[10_000];

    /** Three events in all, and two in a trail. */
    private final Retention retention = new Retention(35_000, 25_000);

    private final Retention.Trail first = retention.new Trail("start");
    private final Retention.Trail second = retention.new Trail("start");

    @Test
    void trailDropsItsOwnOldest() {
        second.add("x", EVENT);
        first.add("a", EVENT);
        first.add("b", EVENT);
        assertThat(first.indexAfter("start")).hasValue(0);

        first.add("c", EVENT);
        assertThat(first.indexAfter("start")).isEmpty();
        assertThat(first.indexAfter("a")).hasValue(1);
        assertThat(first.get(0)).isNull();
        assertThat(second.get(0)).isSameAs(EVENT);
    }

    @Test
    void totalDropsTheOldestOfAnyTrail() {
        first.add("a", EVENT);
        first.add("b", EVENT);
        second.add("x", EVENT);
        second.add("y", EVENT);

        assertThat(first.indexAfter("start")).isEmpty();
        assertThat(second.indexAfter("start")).hasValue(0);
    }

    @Test
    void readerThatHasSeenEverythingResumesEvenIfNothingIsKept() {
        first.add("a", new byte[100_000]);

        assertThat(first.get(0)).isNull();
        assertThat(first.indexAfter("a")).hasValue(1);
    }

    @Test
    void clearedTrailLeavesItsRoomToOthers() {
        second.add("x", EVENT);
        first.add("a", EVENT);
        first.add("b", EVENT);
        first.clear();
        second.add("y", EVENT);

        assertThat(second.indexAfter("start")).hasValue(0);
    }
}
