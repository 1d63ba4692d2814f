package io.rowcast.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MatchCommandIT {

    @Test
    void jarPrintsOnlyBatchesAndExitsWithOneOnBadInput(@TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("schema.sql"), "create table t (id int primary key)");
        Path input = Files.writeString(folder.resolve("in"), """
                {"action":"I","schema":"public","table":"t","columns":[{"name":"id","value":7}]}
                {"action":"?"}
                """);
        Process match = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-jar",
                        Path.of("target/rowcast-server.jar").toAbsolutePath().toString(),
                        "match",
                        "--schema=schema.sql",
                        "--format=wal2json",
                        "--sql=select * from t")
                .directory(folder.toFile())
                .redirectInput(input.toFile())
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("errors").toFile())
                .start();
        try {
            assertThat(match.waitFor(2, TimeUnit.MINUTES)).isTrue();
        } finally {
            match.destroyForcibly();
        }

        assertThat(match.exitValue()).isOne();
        assertThat(Files.readAllLines(folder.resolve("out")))
                .singleElement()
                .asString()
                .contains("\"row\":{\"id\":7}");
        assertThat(folder.resolve("errors")).content().contains("match: line 2: MALFORMED_MESSAGE");
    }
}
