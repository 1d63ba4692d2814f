package io.rowcast.spring.crash;

import io.rowcast.spring.listeners.BinlogSite;
import io.rowcast.throwaway.mysql.Product;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills on MySQL, or with {@code -Drowcast.server=MARIADB} on that. */
class BinlogCrashTest {

    @Test
    void nothingIsLostOrCountedTwice(@TempDir Path folder) throws Exception {
        String url = BinlogSite.newDatabase(Product.valueOf(System.getProperty("rowcast.server", "MYSQL")));
        new CopyRun(folder).run(() -> BinlogSite.at(url));
    }
}
