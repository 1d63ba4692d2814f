package io.rowcast.spring.oracle;

import java.io.IOException;
import java.sql.SQLException;

/** One caller's subscription to one of {@link Policies#QUERIES}, and its strictly folded result. */
interface CallerFollower {
    record Asked(Witness witness, String query, int least, boolean durable, String id) {
        @Override
        public String toString() {
            return "%s, %s %s from %d as %s"
                    .formatted(id, durable ? "durable" : "session-bound", query, least, witness.user);
        }
    }

    interface Factory {
        CallerFollower subscribe(Asked asked) throws IOException;
    }

    /** Leaves and comes back, where it can go on from what it holds. */
    void reconnect() throws IOException;

    /**
     * Nobody may be writing, and {@code sync} must have returned.
     *
     * @return how many rows it holds
     */
    int assertEqualsTheDatabase() throws IOException, SQLException;

    void end() throws IOException;
}
