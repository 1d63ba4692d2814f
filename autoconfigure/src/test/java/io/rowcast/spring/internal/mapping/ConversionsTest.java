package io.rowcast.spring.internal.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowcast.Interval;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.core.ResolvableType;

class ConversionsTest {

    private static final ResolvableType INTEGERS = ResolvableType.forClassWithGenerics(List.class, Integer.class);

    @Test
    void valueThatFitsIsConverted() {
        assertThat(convert(new BigDecimal("12.00"), int.class)).isEqualTo(12);
        assertThat(convert(new Interval(0, 1, 1_500_000), Duration.class)).isEqualTo(Duration.parse("P1DT1.5S"));
        assertThat(convert(INTEGERS, List.of(1, 2), long[].class)).isEqualTo(new long[] {1, 2});
        assertThat(convert(ResolvableType.forClass(BigDecimal.class), Double.NaN, double.class))
                .isEqualTo(Double.NaN);
    }

    @Test
    void valueThatWouldLoseSomethingThrows() {
        assertThatThrownBy(() -> convert(new BigDecimal("12.5"), long.class)).isInstanceOf(ArithmeticException.class);
        assertThatThrownBy(() -> convert(1L << 31, int.class)).isInstanceOf(ArithmeticException.class);
        assertThatThrownBy(() -> convert(new Interval(1, 0, 0), Duration.class))
                .isInstanceOf(ArithmeticException.class);
        assertThatThrownBy(() -> convert(INTEGERS, List.of(List.of(1)), int[].class))
                .isInstanceOf(ClassCastException.class);
    }

    private static Object convert(Object value, Class<?> target) {
        return convert(ResolvableType.forInstance(value), value, target);
    }

    private static Object convert(ResolvableType source, Object value, Class<?> target) {
        return Conversions.between(source, ResolvableType.forClass(target))
                .orElseThrow()
                .apply(value);
    }
}
