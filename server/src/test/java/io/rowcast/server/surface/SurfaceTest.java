package io.rowcast.server.surface;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Holds the build to config/surface.txt. It is here because the server's class path has every published module. */
class SurfaceTest {

    private static final Path FILE = Path.of("../config/surface.txt");

    @Test
    void allThatWasPromisedHoldsAndNothingIsPublicUnawares() throws IOException {
        Set<String> present = Surface.read();
        Baseline baseline = new Baseline(Files.exists(FILE) ? Set.copyOf(Files.readAllLines(FILE)) : Set.of());

        assertThat(baseline.brokenBy(present)).as("Changes that break users").isEmpty();
        if (Boolean.getBoolean("rowcast.record")) {
            Files.writeString(FILE, String.join("\n", present) + "\n");
        } else {
            assertThat(baseline.missingOf(present))
                    .as("Additions. If they are to stay for good, record them: mvn -Psurface")
                    .isEmpty();
        }
    }

    @Test
    void changesThatBreakACallerOrAnImplementationAreFound() {
        assertThat(new Baseline(facts(Before.class)).brokenBy(facts(Broken.class)))
                .containsExactly(
                        "gone or changed: T LIMIT: int [static] = 1",
                        "gone or changed: T close(): void",
                        "gone or changed: T name(): String",
                        "gone or changed: T rows(int): List<String> [required]",
                        "needs a default: T close(): void [required]",
                        "needs a default: T rows(int): List<Object> [required]");
    }

    @Test
    void newDefaultsAreOnlyAdditions() {
        Baseline baseline = new Baseline(facts(Before.class));

        assertThat(baseline.brokenBy(facts(Grown.class))).isEmpty();
        assertThat(baseline.missingOf(facts(Grown.class)))
                .containsExactly("T rows(int): List<String>", "T size(): int");
    }

    private static Set<String> facts(Class<?> type) {
        return JavaSurface.of(type).stream()
                .map(fact -> fact.replace(type.getName(), "T"))
                .collect(Collectors.toSet());
    }

    public interface Before {
        int LIMIT = 1;

        List<String> rows(int most);

        default String name() {
            return "";
        }

        default void close() {}
    }

    public interface Broken {
        int LIMIT = 2;

        List<Object> rows(int most);

        default @Nullable String name() {
            return null;
        }

        void close();
    }

    public interface Grown {
        int LIMIT = 1;

        default List<String> rows(int most) {
            return List.of();
        }

        default String name() {
            return "";
        }

        default void close() {}

        default int size() {
            return 0;
        }
    }
}
