package io.rowcast.benchmarks.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {

    @Test
    void optionsSelectInTheBenchmarksOwnOrder() {
        RunOptions options = RunOptions.parse(List.of("--only", "Skew,w3", "--size", "1000,2000", "--jvm", "-Da=1,2"));

        assertThat(RunOptions.select(options.only(), List.of("W1", "W3", "skew"), List.of()))
                .containsExactly("W3", "skew");
        assertThat(options.sizes()).containsExactly(1000, 2000);
        assertThat(options.jvmFlags()).containsExactly("-Da=1,2");
    }

    @ParameterizedTest
    @CsvSource({"--fast, no option --fast", "--size, needs a value", "--size 1e5, not '1e5'", "--only W9, is not one of"
    })
    void mistakesAreNamed(String arguments, String message) {
        assertThatThrownBy(() -> RunOptions.select(
                        RunOptions.parse(List.of(arguments.split(" "))).only(), List.of("W1"), List.of()))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(message);
    }

    @Test
    void resultIsOneLine() {
        assertThat(ResultLine.of("W1", 100_000, 8_700_000.2, "baseline", 430_000.0))
                .isEqualTo("W1 100000 rowcast=8700000 baseline=430000 ratio=20.2");
        assertThat(ResultLine.of("W1", 1000, 5.0, "baseline", null)).isEqualTo("W1 1000 rowcast=5");
    }
}
