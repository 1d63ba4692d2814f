package io.rowcast.spring;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.time.Period;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WindowTest {

    @ParameterizedTest
    @ValueSource(strings = {"PT0S", "-PT1M", "PT0.5S", "PT1.001S"})
    void durationMustBePositiveWholeSeconds(Duration wrong) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Window.tumble(wrong))
                .withMessage("A window's size must be a positive number of whole seconds, but is " + wrong);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Window.hop(wrong, Duration.ofHours(1)))
                .withMessageContaining("hop must be");
    }

    @ParameterizedTest
    @CsvSource({
        "P0D, P1D, hop must be positive",
        "P1M, P1Y-1M, size must be positive",
        "P1M1D, P1Y, hop must have either days or months",
        "P1W, P1M, must both be in days"
    })
    void periodsMustBePositiveAndOfOneKind(Period hop, Period size, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Window.hop(hop, size))
                .withMessageContaining(cause);
    }
}
