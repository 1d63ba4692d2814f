package io.rowcast.stored;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.engine.Preparation;
import io.rowcast.engine.Transaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** This build goes on from each store that {@link WriteStore} left. */
class ReleasedEntriesTest {

    static List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(EntriesFile.FOLDER)) {
            return files.toList();
        }
    }

    @ParameterizedTest
    @MethodSource("files")
    void goesOnWithoutARead(Path file) throws IOException {
        EntriesFile store = new EntriesFile();

        Preparation restored = store.commit(store.engine.prepareRestore(EntriesFile.read(file)));

        assertThat(restored.failures()).isEmpty();
        assertThat(restored.batches()).isEmpty();
        assertThat(store.engine.entries())
                .map(entry -> entry.id() + " " + entry.tier() + " " + entry.unread())
                .containsExactlyInAnyOrder("high MATCH 0/20", "sum FOLD null", "top RETAIN 0/20");

        Preparation next = store.engine
                .prepareTransaction("game", "0/20", Transaction.of("0/30", store.score.delete(3, 90)))
                .orElseThrow();

        assertThat(next.batches().stream()
                        .flatMap(batch -> batch.changes().stream()
                                .map(change -> batch.subscription() + " " + batch.sequence() + " " + change.kind() + " "
                                        + change.row())))
                .containsExactlyInAnyOrder(
                        "high 3 DELETED {id=3}",
                        "sum 3 UPDATED {sum=115}",
                        "top 3 DELETED {id=3, points=90}",
                        "top 3 INSERTED {id=2, points=75}");
    }
}
