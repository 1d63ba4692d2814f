package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.ChangeBatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A short query can make rows of which a thousand do not fit on the heap. */
class WideRowsTest {

    private final ReadFixture f =
            new ReadFixture(catalog -> EngineSettings.defaults().withStagingBytes(1 << 20));

    @Test
    void soDoTheRowsOfGroups() {
        f.engine.register("c", Query.of("select id, repeat(body, 500000) from t group by id, body"));
        f.answer(ReadFixture.fence("100:100:", 10));
        f.batches.clear();

        f.commit(
                11,
                101,
                IntStream.range(0, 20).mapToObj(id -> f.t.insert(id, 1, "x")).toArray(RowChange[]::new));

        assertThat(f.batches).extracting(batch -> batch.changes().size()).containsExactly(9, 9, 2);
    }

    @Test
    void aSpilledTransactionComesBackInBatchesThatFit() {
        f.engine.register("c", Query.of("select id, repeat(body, 500000) from t"));

        f.commit(
                11,
                101,
                IntStream.range(0, 20).mapToObj(id -> f.t.insert(id, 1, "x")).toArray(RowChange[]::new));

        assertThat(f.batches).extracting(batch -> batch.changes().size()).containsExactly(9, 9, 2);
        assertThat(f.batches).extracting(ChangeBatch::complete).containsExactly(false, false, true);
    }
}
