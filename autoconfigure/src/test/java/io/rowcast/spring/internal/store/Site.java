package io.rowcast.spring.internal.store;

import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.setup.SetupSettings;
import io.rowcast.spring.internal.setup.postgres.DirectConnections;
import io.rowcast.spring.internal.store.database.StoreSettings;
import io.rowcast.spring.listeners.BinlogSite;
import io.rowcast.throwaway.ThrowawayPostgres;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** A new database for stores, and a way to look behind them. */
final class Site implements AutoCloseable {

    static final Duration TIMEOUT = Duration.ofSeconds(30);
    static final Duration PATIENCE = Duration.ofMinutes(2);

    final String url;
    final String database;
    private final List<Store> opened = new CopyOnWriteArrayList<>();

    enum Product {
        POSTGRESQL,
        H2,
        SQLITE,
        MARIADB
    }

    Site(Product product, Path folder) {
        database = product == Product.POSTGRESQL ? ThrowawayPostgres.shared().createDatabase() : "";
        url = switch (product) {
            case POSTGRESQL -> ThrowawayPostgres.shared().url(database);
            case MARIADB ->
                BinlogSite.newDatabase(io.rowcast.throwaway.mysql.Product.MARIADB)
                        + "&user=sa&allowMultiQueries=true&sessionVariables=sql_mode=PIPES_AS_CONCAT";
            case H2 -> "jdbc:h2:file:" + folder.resolve("store");
            case SQLITE -> "jdbc:sqlite:" + folder.resolve("store") + "?busy_timeout=60000";
        };
    }

    /** In the application's database, if the URL is PostgreSQL's. */
    static Stores stores(String url, String source, int shards, Duration timeout, boolean verify) {
        String storeUrl = url.startsWith("jdbc:postgresql:") ? null : url;
        return stores(
                new StoreSettings(storeUrl, null, null, "rowcast_store", shards, 4, timeout), url, source, verify);
    }

    static Stores stores(StoreSettings settings, String applicationUrl, String source, boolean verify) {
        return new Stores(
                settings,
                new SetupSettings(verify, Duration.ofSeconds(1), TIMEOUT),
                source,
                new DirectConnections(applicationUrl, Properties::new),
                new Threads(Site.class.getClassLoader()));
    }

    Stores stores(int shards) {
        return stores(url, "shop", shards, TIMEOUT, false);
    }

    Store open(int shards) {
        return open(stores(shards));
    }

    Store open(Stores stores) {
        Store store = stores.open();
        opened.add(store);
        return store;
    }

    Connection connect() throws SQLException {
        return DriverManager.getConnection(url);
    }

    /** A {@code #} stands for the start of a table's name. */
    void execute(String sql) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(qualified(sql));
        }
    }

    long number(String sql) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(qualified(sql))) {
            row.next();
            return row.getLong(1);
        }
    }

    private String qualified(String sql) {
        return sql.replace("#", url.matches("jdbc:(sqlite|mariadb):.*") ? "rowcast_" : "\"rowcast_store\".rowcast_");
    }

    static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.ISO_8859_1);
    }

    static String text(byte[] bytes) {
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }

    /** By state, a slash and key. */
    static NavigableMap<String, String> contents(Store store) {
        NavigableMap<String, String> contents = new TreeMap<>();
        store.load((state, entries) -> entries.forEachRemaining(
                entry -> contents.put(state + "/" + text(entry.getKey()), text(entry.getValue()))));
        return contents;
    }

    static Head commit(Store store, Head head, Consumer<Store.Writer> contents) {
        return store.commit(head, "0/" + (head.revision() + 1), "db", contents);
    }

    static Segment segment(long subscription, long first, long last) {
        return new Segment(subscription, first, last, bytes("batches %03d".formatted(first)));
    }

    @Override
    public void close() {
        opened.forEach(Store::close);
    }
}
