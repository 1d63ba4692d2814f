package io.rowcast.cdc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Has Jazzer mutate the real producers' messages. {@code -Drowcast.fuzz.runs} and {@code -Drowcast.fuzz.seed} run more. */
class FuzzTest {

    private static final int RUNS = Integer.getInteger("rowcast.fuzz.runs", 3000);
    private static final int LONGEST_INPUT = 8192;

    /** After a failure it has the input. */
    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    private int seeds;

    @Test
    void parsersRefuseWhatTheyCannotRead() throws Exception {
        Path corpus = Files.createDirectory(folder.resolve("corpus"));
        writeSeeds(corpus);
        Path log = folder.resolve("log");
        Process jazzer = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-Xmx256m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + FuzzTarget.class.getName(),
                        "--instrumentation_includes=io.rowcast.cdc.**",
                        "--custom_hook_includes=io.rowcast.cdc.**",
                        "-seed=" + Integer.getInteger("rowcast.fuzz.seed", 1),
                        "-runs=" + RUNS,
                        "-max_len=" + LONGEST_INPUT,
                        "-timeout=60",
                        corpus.toString())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            jazzer.waitFor(300 + RUNS / 100, TimeUnit.SECONDS);
        } finally {
            jazzer.destroyForcibly();
        }

        String output = Files.readString(log, ISO_8859_1);
        assertThat(jazzer.waitFor())
                .as("%s%nin %s", output.substring(Math.max(0, output.length() - 4000)), folder)
                .isZero();
        assertThat(output).contains("Done " + RUNS + " runs");
    }

    private void writeSeeds(Path corpus) throws SQLException, IOException {
        try (LoggedDatabase database = new LoggedDatabase(Workload.SCHEMA)) {
            for (String transaction : Workload.TRANSACTIONS) {
                database.execute(transaction);
            }
            writePgoutput(corpus, database.pgoutput(""));
            writePgoutput(corpus, database.pgoutput(", 'binary', 'true'"));
            for (int version = 1; version <= 2 && database.hasWal2Json(); version++) {
                for (byte[] message : database.wal2json(
                        version, ", 'include-lsn', '1', 'include-xids', '1', 'include-timestamp', '1'")) {
                    write(corpus, 1, List.of(message));
                }
            }
        }
        for (String file : List.of("defaults", "defaults-schema", "strings")) {
            for (byte[] message : Workload.debezium(file)) {
                write(corpus, 2, List.of(message));
            }
        }
        for (String file : List.of("debezium-mysql", "debezium-mysql-strings", "maxwell-mysql")) {
            for (byte[] message : MySqlWorkload.captured(file)) {
                write(corpus, file.startsWith("maxwell") ? 4 : 3, List.of(message));
            }
        }
    }

    /** Each transaction, after the descriptions of the tables whose rows it has. */
    private void writePgoutput(Path corpus, List<byte[]> messages) throws IOException {
        List<byte[]> transaction = new ArrayList<>();
        for (byte[] message : messages) {
            if (message[0] != 'R') {
                messages.stream()
                        .filter(other ->
                                other[0] == 'R' && oid(other).equals(oid(message)) && !transaction.contains(other))
                        .findFirst()
                        .ifPresent(transaction::add);
                transaction.add(message);
            }
            if (message[0] == 'C') {
                write(corpus, 0, transaction);
                transaction.clear();
            }
        }
    }

    private static String oid(byte[] message) {
        return new String(message, message[0] == 'T' ? 6 : 1, 4, ISO_8859_1);
    }

    private void write(Path corpus, int parser, List<byte[]> messages) throws IOException {
        List<String> texts = messages.stream()
                .map(message -> new String(message, ISO_8859_1))
                .toList();
        Files.writeString(
                corpus.resolve("seed-" + seeds++),
                (char) parser + String.join(FuzzTarget.SEPARATOR, texts),
                ISO_8859_1);
    }
}
