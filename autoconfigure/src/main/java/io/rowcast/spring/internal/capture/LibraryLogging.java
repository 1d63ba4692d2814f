package io.rowcast.spring.internal.capture;

import java.util.List;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggerConfiguration;
import org.springframework.boot.logging.LoggingSystem;

/** Keeps the hundreds of INFO lines that Debezium and Kafka Connect write on each connection out of the log. */
final class LibraryLogging {

    private static final List<String> LOGGERS =
            List.of("io.debezium", "org.apache.kafka.connect", "org.apache.kafka.common.config.AbstractConfig");

    /** Each logs an error with a stack trace for a lost connection. The source reports every failure itself. */
    private static final List<String> REPEATERS =
            List.of("io.debezium.pipeline.ErrorHandler", "io.debezium.embedded.async.AsyncEmbeddedEngine");

    private LibraryLogging() {}

    /** Leaves alone a level that the application has chosen for them, and all of them while it is debugging. */
    static void quieten(LoggingSystem logging) {
        LoggerConfiguration root = logging.getLoggerConfiguration(LoggingSystem.ROOT_LOGGER_NAME);
        if (root == null || root.getEffectiveLevel().compareTo(LogLevel.INFO) < 0) {
            return;
        }
        for (String logger : REPEATERS) {
            if (!hasLevel(logging, logger)) {
                logging.setLogLevel(logger, LogLevel.OFF);
            }
        }
        for (String logger : LOGGERS) {
            if (root.getEffectiveLevel() == LogLevel.INFO && !hasLevel(logging, logger)) {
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
