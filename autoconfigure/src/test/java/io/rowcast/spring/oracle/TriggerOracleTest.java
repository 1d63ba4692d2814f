package io.rowcast.spring.oracle;

import io.rowcast.spring.listeners.TriggerSite;
import io.rowcast.spring.listeners.TriggerSite.Product;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The oracle on H2 and SQLite. */
class TriggerOracleTest {

    @TempDir
    private Path folder;

    static Stream<Arguments> runs() {
        return PlainOracleRun.seeds()
                .boxed()
                .flatMap(seed -> Stream.of(Product.values()).map(product -> Arguments.of(product, seed)));
    }

    @ParameterizedTest
    @MethodSource("runs")
    void snapshotsPlusChangesEqualTheDatabase(Product product, long seed) throws Exception {
        TriggerWorkload workload = new TriggerWorkload(product);
        new PlainOracleRun().run(new TriggerSite(product, folder, workload.schema()), workload, seed);
    }
}
