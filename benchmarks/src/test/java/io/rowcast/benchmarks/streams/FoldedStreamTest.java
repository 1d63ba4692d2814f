package io.rowcast.benchmarks.streams;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The benchmark's check must be able to fail. */
class FoldedStreamTest {

    private static final List<JsonNode> ROWS = List.of(FoldedStream.JSON.readTree("{\"id\": 1}"));

    private final FoldedStream stream = new FoldedStream(delay -> {});

    FoldedStreamTest() {
        send(1, "{'kind': 'RESET'}, {'kind': 'INSERTED', 'key': {'id': 1}, 'row': {'id': 1}}");
    }

    @Test
    void rowsAreCompared() {
        assertThat(stream.differenceFrom(ROWS)).isNull();
        assertThat(stream.differenceFrom(List.of())).contains("it holds");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'kind': 'INSERTED', 'key': {'id': 1}, 'row': {'id': 1}}",
                "{'kind': 'UPDATED', 'key': {'id': 1}, 'row': {'id': 1}, 'previous': {'id': 7}}",
                "{'kind': 'DELETED', 'key': {'id': 2}, 'row': {'id': 2}}",
                "{'kind': 'RESET'}"
            })
    void changeThatDoesNotFitIsAFault(String change) {
        send(2, change);

        assertThat(stream.differenceFrom(ROWS)).contains("does not fit");
    }

    @Test
    void gapInTheSequenceIsAFault() {
        send(3, "");

        assertThat(stream.differenceFrom(ROWS)).startsWith("batch 2 is");
    }

    private void send(int sequence, String changes) {
        stream.onNext(("data: {'sequence': " + sequence + ", 'complete': true, 'changes': [" + changes + "]}")
                .replace('\'', '"'));
    }
}
