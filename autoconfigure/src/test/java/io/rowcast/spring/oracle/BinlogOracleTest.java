package io.rowcast.spring.oracle;

import io.rowcast.spring.listeners.BinlogSite;
import io.rowcast.throwaway.mysql.Product;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The oracle on MySQL and MariaDB. */
class BinlogOracleTest {

    static Stream<Arguments> runs() {
        return PlainOracleRun.seeds()
                .boxed()
                .flatMap(seed -> Stream.of(Product.values()).map(product -> Arguments.of(product, seed)));
    }

    @ParameterizedTest
    @MethodSource("runs")
    void snapshotsPlusChangesEqualTheDatabase(Product product, long seed) throws Exception {
        BinlogWorkload workload = new BinlogWorkload();
        new PlainOracleRun().run(new BinlogSite(product, workload.schema()), workload, seed);
    }
}
