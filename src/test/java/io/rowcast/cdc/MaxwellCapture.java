package io.rowcast.cdc;

import io.rowcast.throwaway.mysql.Product;
import io.rowcast.throwaway.mysql.ThrowawayMySql;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.zip.GZIPOutputStream;

/**
 * Writes the files that the tests read as Maxwell's output. Run it on the test class path, in the repository's root, with
 * the product, a {@code java} of version 11 and the class path of {@code com.zendesk:maxwell:1.22.6}. That Maxwell needs
 * a server that does not say {@code utf8mb3}: MariaDB, or MySQL 8.0.20.
 */
public final class MaxwellCapture {

    private MaxwellCapture() {}

    public static void main(String[] args) throws Exception {
        Product product = Product.valueOf(args[0]);
        ThrowawayMySql server = product == Product.MYSQL
                ? ThrowawayMySql.start(product, "--default-authentication-plugin=mysql_native_password")
                : ThrowawayMySql.start(product, "--old-mode=");
        server.execute(
                "",
                "create user maxwell@localhost identified by 'maxwell'; grant all on *.* to maxwell@localhost; create database shop");
        server.execute("shop", MySqlWorkload.SCHEMA);
        Path output = Files.createTempFile("maxwell", ".jsonl");
        Process maxwell = new ProcessBuilder(
                        args[1],
                        "-Dfile.encoding=UTF-8",
                        "-Duser.timezone=UTC",
                        "-cp",
                        args[2],
                        "com.zendesk.maxwell.Maxwell",
                        "--host=127.0.0.1",
                        "--port=" + server.port(),
                        "--user=maxwell",
                        "--password=maxwell",
                        "--producer=file",
                        "--output_file=" + output,
                        "--output_binlog_position=true",
                        "--output_xoffset=true")
                .inheritIO()
                .start();
        try {
            await(server, output, "started");
            MySqlWorkload.TRANSACTIONS.forEach(transaction -> MySqlWorkload.run(server, "shop", transaction));
            await(server, output, "ended");
        } finally {
            maxwell.destroyForcibly();
        }
        Path file =
                Path.of("src/test/resources/io/rowcast/cdc/maxwell-" + args[0].toLowerCase(Locale.ROOT) + ".jsonl.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            Files.copy(output, out);
        }
        Files.delete(output);
        System.exit(0);
    }

    /** Writes to a table that the tests do not know, until Maxwell tells of it. */
    private static void await(ThrowawayMySql server, Path output, String mark) throws Exception {
        server.execute("shop", "create table if not exists marks (mark varchar(10))");
        for (int tries = 0; !Files.readString(output).contains(mark); tries++) {
            if (tries == 60) {
                throw new IllegalStateException("Maxwell has not " + mark);
            }
            server.execute("shop", "insert into marks values ('" + mark + "')");
            TimeUnit.SECONDS.sleep(2);
        }
    }
}
