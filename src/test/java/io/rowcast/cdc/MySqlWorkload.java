package io.rowcast.cdc;

import io.rowcast.engine.Catalog;
import io.rowcast.throwaway.mysql.Product;
import io.rowcast.throwaway.mysql.ThrowawayMySql;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Transactions on tables of every type of MySQL's, and what the real producers made of them. */
final class MySqlWorkload {

    static final String SCHEMA = Workload.resource("mysql-schema.sql");

    /** One a line. */
    static final List<String> TRANSACTIONS =
            Workload.resource("mysql-workload.sql").lines().toList();

    private MySqlWorkload() {}

    /** Only the head of a dump says which product it is of. */
    static Catalog catalog(Product product) {
        return Catalog.fromDdl(
                "mysql", (product == Product.MARIADB ? "-- Server version 10.11-MariaDB\n" : "") + SCHEMA);
    }

    /** Zero dates are allowed. */
    static void run(ThrowawayMySql server, String database, String transaction) {
        server.execute(database, "set sql_mode = ''; begin; " + transaction + "; commit");
    }

    static List<byte[]> captured(String name) {
        return Workload.resource(name + ".jsonl.gz")
                .lines()
                .map(line -> line.getBytes(StandardCharsets.UTF_8))
                .toList();
    }
}
