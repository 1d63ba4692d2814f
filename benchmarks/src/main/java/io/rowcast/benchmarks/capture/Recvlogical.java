package io.rowcast.benchmarks.capture;

import io.rowcast.throwaway.PostgresPrograms;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;

/** PostgreSQL's own client, which writes pgoutput's messages to a file. Each row's id is read from there, since a pipe would slow it. */
final class Recvlogical implements AutoCloseable {

    private static final int BEGIN_BYTES = 20;
    private static final int COMMIT_BYTES = 25;
    private static final long PAUSE_NANOS = 2_000_000;

    private final Path file;
    private final Process process;

    Recvlogical(String url, LongConsumer ids) throws SQLException, IOException {
        Path program = PostgresPrograms.installed("pg_recvlogical")
                .orElseThrow(() -> new IllegalStateException("pg_recvlogical is not installed"));
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute("create publication drain for table orders");
            statement.execute("select pg_create_logical_replication_slot('drain', 'pgoutput')");
        }
        file = Files.createTempFile("recvlogical", null);
        process = new ProcessBuilder(
                        program.toString(),
                        "--dbname=" + url.substring("jdbc:".length()),
                        "--slot=drain",
                        "--start",
                        "--no-loop",
                        "--fsync-interval=0",
                        "--option=proto_version=1",
                        "--option=publication_names=drain",
                        "--file=" + file)
                .inheritIO()
                .start();
        InputStream growing = new Growing(Files.newInputStream(file), process);
        new Thread(() -> follow(growing, ids), "recvlogical").start();
    }

    @Override
    public void close() throws IOException {
        process.destroy();
        Files.delete(file);
    }

    private static void follow(InputStream file, LongConsumer ids) {
        try (DataInputStream messages = new DataInputStream(new BufferedInputStream(file, 1 << 16))) {
            for (int kind; (kind = messages.read()) >= 0; ) {
                switch (kind) {
                    case 'B' -> messages.readNBytes(BEGIN_BYTES);
                    case 'C' -> messages.readNBytes(COMMIT_BYTES);
                    case 'R' -> skipRelation(messages);
                    case 'I' -> ids.accept(idOfInsert(messages));
                    default -> throw new IOException("Unexpected message " + kind);
                }
                // The line break after each message.
                messages.readByte();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static long idOfInsert(DataInputStream message) throws IOException {
        message.readInt();
        message.readByte();
        int columns = message.readShort();
        long id = Long.parseLong(new String(cell(message), StandardCharsets.US_ASCII));
        for (int column = 1; column < columns; column++) {
            cell(message);
        }
        return id;
    }

    private static byte[] cell(DataInputStream message) throws IOException {
        return message.readNBytes(message.readByte() == 't' ? message.readInt() : 0);
    }

    private static void skipRelation(DataInputStream message) throws IOException {
        message.readInt();
        skipName(message);
        skipName(message);
        message.readByte();
        for (int columns = message.readShort(); columns > 0; columns--) {
            message.readByte();
            skipName(message);
            message.readLong();
        }
    }

    private static void skipName(DataInputStream message) throws IOException {
        byte last;
        do {
            last = message.readByte();
        } while (last != 0);
    }

    /** A file that ends only with its writer. */
    private static final class Growing extends FilterInputStream {

        private final Process writer;

        Growing(InputStream file, Process writer) {
            super(file);
            this.writer = writer;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            while (in.available() == 0 && writer.isAlive()) {
                LockSupport.parkNanos(PAUSE_NANOS);
            }
            return in.read(into, offset, length);
        }
    }
}
