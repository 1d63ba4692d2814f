package io.rowcast.spring.crash;

import io.rowcast.spring.listeners.TriggerSite;
import io.rowcast.spring.listeners.TriggerSite.Product;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Kills on H2 and SQLite. */
class TriggerCrashTest {

    @ParameterizedTest
    @EnumSource
    void nothingIsLostOrCountedTwice(Product product, @TempDir Path folder) throws Exception {
        new CopyRun(folder).run(() -> new TriggerSite(product, folder));
    }
}
