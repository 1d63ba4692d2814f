package io.rowcast.spring.oracle;

import static io.rowcast.Change.Kind.DELETED;
import static io.rowcast.Change.Kind.INSERTED;
import static io.rowcast.Change.Kind.RESET;
import static io.rowcast.Change.Kind.UPDATED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import java.util.HashSet;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The oracle is only as good as its fold's refusals. */
class StrictFoldTest {

    private static final Step HELD = new Step(INSERTED, 1, "a", null);

    private final StrictFold<String> fold = new StrictFold<>(List::of, new HashSet<>());

    @BeforeEach
    void takeASnapshot() {
        fold.apply(batch(1, new Step(RESET, 0, null, null), HELD));
    }

    static Stream<Arguments> breaches() {
        Step again = new Step(HELD.id(), "s", INSERTED, Change.Cause.WRITE, new Key(2), "b", null);
        Step late = new Step("late", "s", INSERTED, Change.Cause.SNAPSHOT, new Key(2), "b", null);
        return Stream.of(
                arguments("key that is held", batch(2, new Step(INSERTED, 1, "b", null))),
                arguments("key that is not held", batch(2, new Step(UPDATED, 2, "b", "a"))),
                arguments("key that is not held", batch(2, new Step(DELETED, 2, "a", null))),
                arguments("but it was [a]", batch(2, new Step(UPDATED, 1, "c", "b"))),
                arguments("but it was [a]", batch(2, new Step(DELETED, 1, "b", null))),
                arguments("changes nothing", batch(2, new Step(UPDATED, 1, "a", "a"))),
                arguments("second change", batch(2, new Step(DELETED, 1, "a", null), new Step(INSERTED, 1, "b", null))),
                arguments("sequence 3 follows 1", batch(3, new Step(INSERTED, 2, "b", null))),
                arguments("used twice", batch(2, again)),
                arguments("after its snapshot", batch(2, late)),
                arguments("empty", batch(2)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("breaches")
    void refusesWhatTheContractForbids(String complaint, ChangeBatch<String> batch) {
        assertThatThrownBy(() -> fold.apply(batch)).hasMessageContaining(complaint);
    }

    @Test
    void refusesATransactionThatNeverCompletes() {
        fold.apply(new Batch("s", 2, "0/2", List.of(new Step(UPDATED, 1, "b", "a")), false));

        assertThat(fold.isComplete()).isFalse();
        assertThatThrownBy(() -> fold.apply(batch(3, new Step(INSERTED, 2, "c", null))))
                .hasMessageContaining("no complete batch");
    }

    private static Batch batch(long sequence, Step... steps) {
        return new Batch("s", sequence, "0/" + sequence, List.of(steps), true);
    }

    private record Batch(
            String subscription, long sequence, String position, List<Change<String>> changes, boolean complete)
            implements ChangeBatch<String> {}

    private record Step(
            String id,
            String subscription,
            Kind kind,
            Cause cause,
            Row key,
            @Nullable String row,
            @Nullable String previous)
            implements Change<String> {

        Step(Kind kind, int key, @Nullable String row, @Nullable String previous) {
            this(UUID.randomUUID().toString(), "s", kind, Cause.WRITE, new Key(key), row, previous);
        }
    }

    private record Key(int id) implements Row {

        @Override
        public Object get(String name) {
            return id;
        }

        @Override
        public <T> T get(String name, Class<T> type) {
            return type.cast(id);
        }

        @Override
        public Object get(int position) {
            return id;
        }

        @Override
        public List<String> columns() {
            return List.of("id");
        }
    }
}
