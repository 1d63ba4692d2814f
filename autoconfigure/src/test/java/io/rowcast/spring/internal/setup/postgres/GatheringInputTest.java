package io.rowcast.spring.internal.setup.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.Test;

class GatheringInputTest {

    private static final long BRIEF = 1000;
    private static final long LONG = 5_000_000;

    private long now;
    private long wait;
    private int waiting;
    private int naps;

    private final InputStream socket = new InputStream() {
        @Override
        public int available() {
            return waiting;
        }

        @Override
        public int read() {
            now += wait;
            return 0;
        }
    };

    private final GatheringInput input = new GatheringInput(socket, () -> now, nanos -> naps++);

    @Test
    void itNapsInAFloodUntilAReadHasToWait() throws IOException {
        read(16, BRIEF);
        assertThat(naps).isZero();
        read(3, BRIEF);
        assertThat(naps).isEqualTo(3);
        read(1, LONG);
        naps = 0;
        read(16, BRIEF);
        assertThat(naps).isZero();
    }

    @Test
    void smallTransactionsAreNeverHeldUp() throws IOException {
        for (int transaction = 0; transaction < 100; transaction++) {
            read(1, LONG);
            read(3, BRIEF);
        }
        assertThat(naps).isZero();
    }

    @Test
    void bytesThatHaveComeAreNeverHeldUp() throws IOException {
        waiting = 1;
        read(100, BRIEF);
        assertThat(naps).isZero();
    }

    private void read(int times, long nanosEach) throws IOException {
        wait = nanosEach;
        for (int i = 0; i < times; i++) {
            assertThat(input.read(new byte[1])).isOne();
        }
    }
}
