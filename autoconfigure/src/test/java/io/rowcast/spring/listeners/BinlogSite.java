package io.rowcast.spring.listeners;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rowcast.throwaway.mysql.Product;
import io.rowcast.throwaway.mysql.ThrowawayMySql;
import java.sql.SQLException;

/** A database in MySQL or MariaDB. Its user has only the rights that the manual asks for. */
public final class BinlogSite extends DatabaseSite {

    private final ThrowawayMySql server;

    public BinlogSite(Product product, String... schema) throws SQLException {
        super(newDatabase(product), schema);
        this.server = ThrowawayMySql.shared(product);
    }

    /** Returns its URL, without a user. Skips the test if the server is not installed. */
    public static String newDatabase(Product product) {
        assumeTrue(product.isExpected(), product + " is not installed");
        ThrowawayMySql server = ThrowawayMySql.shared(product);
        String name = server.createDatabase();
        server.execute("", """
                create user if not exists sa@localhost, sa@'127.0.0.1';
                grant all on %s.* to sa@localhost, sa@'127.0.0.1';
                grant replication slave, replication client on *.* to sa@localhost, sa@'127.0.0.1'""".formatted(name));
        return server.url(name).replace("user=root&", "");
    }

    public static DatabaseSite at(String url) throws SQLException {
        return new DatabaseSite(url);
    }

    /** As the server's administrator. */
    void administer(String sql) {
        server.execute("", sql);
    }
}
