package io.rowcast.internal.dialect.postgres.function;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WholeRootTest {

    @Test
    void isRightOnBothSidesOfEverySquare() {
        Random random = new Random(4);
        IntStream.concat(IntStream.range(1, 600), IntStream.of(5_000, 100_000)).forEach(bits -> {
            BigInteger power = ONE.shiftLeft(bits);
            assertRootsAround(power);
            assertRootsAround(power.subtract(ONE));
            assertRootsAround(power.add(new BigInteger(bits, random)));
        });
    }

    private static void assertRootsAround(BigInteger root) {
        BigInteger square = root.multiply(root);
        assertThat(NumericFunctions.wholeRoot(square.subtract(ONE))).isEqualTo(root.subtract(ONE));
        assertThat(NumericFunctions.wholeRoot(square)).isEqualTo(root);
        assertThat(NumericFunctions.wholeRoot(square.add(root))).isEqualTo(root);
    }
}
