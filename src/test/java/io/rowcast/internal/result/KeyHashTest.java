package io.rowcast.internal.result;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeyHashTest {

    @Test
    void keysWithOneHashCodeAreSpread() {
        List<IntFunction<Object>> alike = List.of(
                n -> n * 4_294_967_297L,
                n -> Integer.toBinaryString(1024 + n).replace("0", "Aa").replace("1", "BB"),
                n -> new UUID(n, n),
                n -> Double.longBitsToDouble(n * 4_294_967_297L),
                n -> BigDecimal.valueOf(((long) n << 32) + 1_000_000 - 31L * n),
                n -> List.of(n, -31 * n));
        for (IntFunction<Object> key : alike) {
            assertThat(IntStream.range(0, 1000)
                            .map(n -> key.apply(n).hashCode())
                            .distinct())
                    .hasSize(1);
            assertThat(IntStream.range(0, 1000)
                            .map(n -> KeyHash.of(new Object[] {key.apply(n)}, 1))
                            .distinct())
                    .hasSizeGreaterThan(990);
        }
    }
}
