package io.rowcast.spring.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.Tier;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Subscription;
import io.rowcast.spring.listeners.TriggerSite;
import io.rowcast.spring.listeners.TriggerSite.Product;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The oracle on H2 and SQLite. */
class TriggerOracleTest {

    @TempDir
    private Path folder;

    static Stream<Arguments> runs() {
        return PlainOracleRun.seeds().boxed().flatMap(seed -> Stream.of(Product.values()).map(product -> Arguments.of(product, seed)));
    }

    @ParameterizedTest
    @MethodSource("runs")
    void snapshotsPlusChangesEqualTheDatabase(Product product, long seed) throws Exception {
        TriggerWorkload workload = new TriggerWorkload(product);
        new PlainOracleRun().run(new TriggerSite(product, folder, workload.schema()), workload, seed);
    }
}
