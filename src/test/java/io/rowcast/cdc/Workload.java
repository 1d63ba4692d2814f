package io.rowcast.cdc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.zip.GZIPInputStream;

/** Tables of every type, transactions on them, and what Debezium made of those. */
final class Workload {

    static final String SCHEMA = resource("schema.sql");
    static final List<String> TRANSACTIONS = resource("workload.sql")
            .lines()
            .filter(line -> !line.startsWith("--"))
            .toList();

    private Workload() {}

    static List<byte[]> debezium(String name) {
        return resource("debezium-" + name + ".jsonl.gz")
                .lines()
                .map(line -> line.getBytes(UTF_8))
                .toList();
    }

    static String resource(String name) {
        try (InputStream file = Objects.requireNonNull(Workload.class.getResourceAsStream(name), name);
                InputStream in = name.endsWith(".gz") ? new GZIPInputStream(file) : file) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
