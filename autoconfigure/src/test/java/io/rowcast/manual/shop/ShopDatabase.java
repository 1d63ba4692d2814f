package io.rowcast.manual.shop;

import io.rowcast.manual.Page;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.core.io.ClassPathResource;

/** A server whose role {@code shop} is no superuser, and which a DBA has prepared with the manual's scripts. */
final class ShopDatabase implements JdbcConnectionDetails, AutoCloseable {

    private static final String NAME = "shop";

    private final ThrowawayPostgres server = ThrowawayPostgres.start(Map.of());

    ShopDatabase() throws IOException {
        server.execute("postgres", "create role shop login; create role app_user");
        server.execute("postgres", "create database shop owner shop");
        server.execute(NAME, "set role shop; " + resource("io/rowcast/manual/shop/schema.sql"));
        String tables = resource("io/rowcast/store/postgresql/V1.sql");
        Stream.of("docs/postgresql.md", "docs/store.md", "docs/security.md")
                .flatMap(page -> Page.texts(page, "sql").stream())
                .forEach(script -> server.execute(NAME, script.replace("\\i V1.sql", tables)));
        // The script publishes only one table, and leaves the others to Rowcast.
        server.execute(NAME, "alter publication shop owner to shop");
    }

    private static String resource(String name) throws IOException {
        return new ClassPathResource(name).getContentAsString(StandardCharsets.UTF_8);
    }

    @Override
    public String getJdbcUrl() {
        return "jdbc:postgresql://127.0.0.1:" + server.port() + "/" + NAME;
    }

    @Override
    public String getUsername() {
        return NAME;
    }

    @Override
    public String getPassword() {
        return "";
    }

    @Override
    public void close() {
        server.close();
    }
}
