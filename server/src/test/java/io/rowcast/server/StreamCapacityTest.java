package io.rowcast.server;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.util.unit.DataSize;

class StreamCapacityTest {

    /** Under -Xmx512m, the serial collector reports 494 MB. */
    @ParameterizedTest
    @CsvSource({"96MB, 100", "256MB, 2304", "494MB, 6112", "512MB, 6400", "1TB, 10000"})
    void followsTheHeap(String heap, int subscriptions) {
        assertThat(StreamCapacity.of(DataSize.parse(heap).toBytes())).isEqualTo(subscriptions);
    }
}
