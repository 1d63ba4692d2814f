package io.rowcast.stored;

import io.rowcast.engine.DurableEngine;
import io.rowcast.engine.Query;
import io.rowcast.engine.Request;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.Transaction;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Writes a {@link DurableEngine}'s entries for the release in {@code -Drowcast.release}. Its name keeps it out of the suite. */
class WriteStore {

    private static final Map<String, String> QUERIES = new TreeMap<>(Map.of(
            "high", "select id from score where points > 50",
            "sum", "select sum(points) from score",
            "top", "select id, points from score order by points desc limit 1"));

    @Test
    void write() throws IOException {
        String release = Objects.requireNonNull(System.getProperty("rowcast.release"), "Set -Drowcast.release");
        EntriesFile store = new EntriesFile();
        DurableEngine engine = store.engine;
        List<RowChange> rows = List.of(store.score.insert(1, 40), store.score.insert(2, 75));

        store.commit(engine.prepareStart("0/10"));
        QUERIES.forEach((id, sql) -> store.commit(engine.prepareRegistration(
                Request.of("ann", Query.of(sql)).withId(id).withSnapshot(), "0/10", Map.of(store.score, rows))));
        store.commit(engine.prepareTransaction("game", "0/10", Transaction.of("0/20", store.score.insert(3, 90)))
                .orElseThrow());
        store.commit(engine.prepareAcknowledgement("ann", "sum", "0/20"));
        store.save(EntriesFile.FOLDER.resolve(release + ".txt"));
    }
}
