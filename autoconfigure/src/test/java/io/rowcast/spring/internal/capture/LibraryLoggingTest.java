package io.rowcast.spring.internal.capture;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;

class LibraryLoggingTest {

    private final LoggingSystem logging = LoggingSystem.get(getClass().getClassLoader());

    @BeforeEach
    @AfterEach
    void reset() {
        logging.setLogLevel("io", null);
        logging.setLogLevel("io.debezium", null);
        logging.setLogLevel(LoggingSystem.ROOT_LOGGER_NAME, LogLevel.INFO);
    }

    @ParameterizedTest
    @CsvSource({
        "ROOT, INFO, WARN",
        "ROOT, ERROR, ERROR",
        "ROOT, DEBUG, DEBUG",
        "io, INFO, INFO",
        "io.debezium, INFO, INFO"
    })
    void onlyAnInheritedInfoIsRaised(String logger, LogLevel chosen, LogLevel expected) {
        logging.setLogLevel(logger, chosen);

        LibraryLogging.quieten(logging);

        assertThat(logging.getLoggerConfiguration("io.debezium").getEffectiveLevel())
                .isEqualTo(expected);
    }
}
