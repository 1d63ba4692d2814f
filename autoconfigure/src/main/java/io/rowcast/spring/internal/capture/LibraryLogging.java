package io.rowcast.spring.internal.capture;

import java.util.List;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggerConfiguration;
import org.springframework.boot.logging.LoggingSystem;

/** Keeps the hundreds of INFO lines that Debezium and Kafka Connect write on each connection out of the log. */
final class LibraryLogging {

    private static final List<String> LOGGERS =
            List.of("io.debezium", "org.apache.kafka.connect", "org.apache.kafka.common.config.AbstractConfig");

    private LibraryLogging() {}

    /** Raises their level to WARN, but only where it is INFO for no other reason than that the root logger's is. */
    static void quieten(LoggingSystem logging) {
        LoggerConfiguration root = logging.getLoggerConfiguration(LoggingSystem.ROOT_LOGGER_NAME);
        if (root == null || root.getEffectiveLevel() != LogLevel.INFO) {
            return;
        }
        for (String logger : LOGGERS) {
            if (!hasLevel(logging, logger)) {
                logging.setLogLevel(logger, LogLevel.WARN);
            }
        }
    }

    private static boolean hasLevel(LoggingSystem logging, String logger) {
        LoggerConfiguration configuration = logging.getLoggerConfiguration(logger);
        int dot = logger.lastIndexOf('.');
        return (configuration != null && configuration.getConfiguredLevel() != null)
                || (dot > 0 && hasLevel(logging, logger.substring(0, dot)));
    }
}
