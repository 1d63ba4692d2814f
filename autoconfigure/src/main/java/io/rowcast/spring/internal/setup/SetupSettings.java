package io.rowcast.spring.internal.setup;

import java.time.Duration;

/**
 * How far set-up may go.
 *
 * @param verifyOnly whether it reports the DDL that is needed instead of running it
 * @param lockTimeout the longest wait of one statement for a table
 * @param timeout how long it keeps trying
 * @param reader for PostgreSQL
 */
public record SetupSettings(boolean verifyOnly, Duration lockTimeout, Duration timeout, SlotReader reader) {

    public SetupSettings(boolean verifyOnly, Duration lockTimeout, Duration timeout) {
        this(verifyOnly, lockTimeout, timeout, SlotReader.DEBEZIUM);
    }
}
