package io.rowcast.spring.internal.source.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.spring.internal.setup.SqlSession;
import io.rowcast.spring.listeners.BinlogSite;
import io.rowcast.throwaway.mysql.Product;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class SchemaBaseTest {

    private static final int TABLES = 12;

    @Test
    void itOutwaitsAnotherInstanceThatCreatesTheStore() throws Exception {
        try (BinlogSite site = new BinlogSite(Product.MARIADB);
                Connection real = site.connect()) {
            AtomicInteger created = new AtomicInteger();
            Connection overtaken = (Connection) Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                        if (Arrays.toString(arguments).contains("information_schema.tables")
                                && created.get() < TABLES) {
                            site.execute("create table t" + created.incrementAndGet() + " (id int primary key)");
                        }
                        return method.invoke(real, arguments);
                    });
            SqlSession session = new SqlSession(overtaken);

            SchemaBase base = SchemaBase.read(session, new LogFiles(session), real.getCatalog());

            assertThat(base.statements())
                    .filteredOn(entry -> entry.toString().contains("CREATE TABLE"))
                    .hasSize(TABLES);
        }
    }
}
