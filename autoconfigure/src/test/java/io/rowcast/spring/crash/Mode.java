package io.rowcast.spring.crash;

import java.util.List;

/** The ways in which instances work together. */
enum Mode {
    DATABASE;

    /** Starts what the mode needs beside the database. */
    Surroundings start() {
        return List::of;
    }

    interface Surroundings extends AutoCloseable {

        /** For each instance's command line. */
        List<String> arguments();

        @Override
        default void close() {}
    }
}
