package io.rowcast.spring.internal.source.slot;

import io.rowcast.spring.internal.capture.RecordingSubscribers;
import io.rowcast.spring.internal.capture.TestDatabase;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.Parameter;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** A database with one table, for each test of a class that runs once for each type of source. */
@ExtendWith(OutputCaptureExtension.class)
abstract class OneTableCapture {

    static final Duration PATIENCE = Duration.ofMinutes(1);

    @AutoClose
    final TestDatabase database = new TestDatabase();

    final RecordingSubscribers subscribers = new RecordingSubscribers("a");

    @Parameter
    String type;

    @BeforeEach
    void createTable() {
        database.useSource(type);
        database.execute("create table a (id int primary key, n int default 4)");
    }
}
