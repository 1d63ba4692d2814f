package io.rowcast.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rowcast.throwaway.mysql.Product;
import io.rowcast.throwaway.mysql.ThrowawayMySql;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(300)
class MySqlServerIT {

    private static final String YAML = """
            spring.datasource.url: %s
            rowcast:
              source.tables: [orders]
              http:
                allow-anonymous: true
                queries.open: select id from orders where status = 'OPEN'
            """;

    @TempDir
    private Path folder;

    @ParameterizedTest
    @EnumSource
    void servesOnceItsDriverIsAdded(Product product) throws Exception {
        assumeTrue(product.isExpected(), product + " is not installed");
        Path libraries = folder.resolve("lib");
        Class<?> driver = product == Product.MYSQL ? com.mysql.cj.jdbc.Driver.class : org.mariadb.jdbc.Driver.class;
        Files.copy(
                Path.of(driver.getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI()),
                Files.createDirectory(libraries).resolve("driver.jar"));
        try (ThrowawayMySql mysql = ThrowawayMySql.start(product)) {
            String database = mysql.createDatabase();
            mysql.execute(
                    database,
                    "create table orders (id int primary key, status text); insert orders values (1, 'OPEN')");
            try (ServerProcess server = new ServerProcess(
                            folder, YAML.formatted(mysql.url(database)), Map.of("LOADER_PATH", libraries.toString()));
                    Stream<String> lines = server.get("/rowcast/live/open", HttpResponse.BodyHandlers.ofLines())
                            .body()) {
                Iterator<String> events =
                        lines.filter(line -> line.contains("\"row\":{")).iterator();
                assertThat(events.next()).contains("INSERTED", "{\"id\":1}");

                mysql.execute(database, "update orders set status = 'PAID'");

                assertThat(events.next()).contains("DELETED", "{\"id\":1}");
                assertThat(server.get("/actuator/health/readiness").statusCode())
                        .isEqualTo(200);
            }
        }
    }

    /** The folder of libraries is named as in the image, where it need not exist. */
    @ParameterizedTest
    @CsvSource({"jdbc:mysql:none, mysql-connector-j", "jdbc:mariadb:none, mariadb-java-client"})
    void theJarLacksTheDriverAndSaysHowToAddIt(String url, String artifact) throws Exception {
        try (JarFile jar = new JarFile("target/rowcast-server.jar")) {
            assertThat(jar.stream().map(JarEntry::getName))
                    .contains("META-INF/LICENSE", "META-INF/THIRD-PARTY.txt")
                    .noneMatch(name -> name.contains(artifact));
        }
        Map<String, String> environment =
                Map.of("LOADER_PATH", folder.resolve("lib").toString());
        try (ServerProcess server = new ServerProcess(folder, YAML.formatted(url), environment)) {
            assertThat(server.awaitExit()).isEqualTo(1);
            assertThat(server.log())
                    .contains("APPLICATION FAILED TO START", artifact, "LOADER_PATH")
                    .doesNotContain("\tat ");
        }
    }
}
