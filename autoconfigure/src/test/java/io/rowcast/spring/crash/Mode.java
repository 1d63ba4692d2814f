package io.rowcast.spring.crash;

import io.rowcast.throwaway.kafka.ThrowawayKafka;
import java.util.List;
import java.util.UUID;

/** The ways in which instances work together. */
enum Mode {
    DATABASE,
    KAFKA;

    /** Starts what the mode needs beside the database. */
    Surroundings start() {
        if (this == DATABASE) {
            return List::of;
        }
        List<String> arguments = List.of(
                "--rowcast.cluster.mode=kafka",
                "--rowcast.cluster.topic-prefix=replicas-" + UUID.randomUUID(),
                "--rowcast.store.shards=6",
                "--spring.kafka.bootstrap-servers=" + ThrowawayKafka.shared().bootstrapServers(),
                "--logging.level.org.apache.kafka=warn");
        return () -> arguments;
    }

    interface Surroundings extends AutoCloseable {

        /** For each instance's command line. */
        List<String> arguments();

        @Override
        default void close() {}
    }
}
