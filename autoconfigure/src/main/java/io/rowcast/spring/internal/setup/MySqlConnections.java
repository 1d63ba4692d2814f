package io.rowcast.spring.internal.setup;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.function.Supplier;

/** Opens connections to MySQL or MariaDB as the application's pool does, but outside it. It never shows its URL. */
public final class MySqlConnections implements Connections {

    /** As the drivers give them. Either driver may serve either server. */
    public static final List<String> PRODUCTS = List.of("MySQL", "MariaDB");

    private static final Duration PROBE_PATIENCE = Duration.ofSeconds(10);

    private final String productName;
    private final String url;
    private final Supplier<Properties> properties;
    private final Admission admission;

    public MySqlConnections(String productName, String url, Supplier<Properties> properties) {
        this(productName, url, properties, Admission.OPEN);
    }

    public MySqlConnections(String productName, String url, Supplier<Properties> properties, Admission admission) {
        this.admission = admission;
        this.productName = productName;
        this.url = url;
        this.properties = properties;
    }

    public static String quote(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    public static boolean isMariaDb(SqlSession session) throws SQLException {
        return session.texts("select version()").get(0).contains("MariaDB");
    }

    @Override
    public String productName() {
        return productName;
    }

    public String url() {
        return url;
    }

    public Properties properties() {
        return properties.get();
    }

    @Override
    public Connection open() throws SQLException {
        return open(properties());
    }

    @Override
    public void probe() throws SQLException {
        new MySqlConnections(productName, url, properties).open(PROBE_PATIENCE).close();
    }

    /** A connection that fails when the server stays silent for this long, also while logging in. */
    public Connection open(Duration silence) throws SQLException {
        Properties impatient = properties();
        impatient.setProperty("connectTimeout", Long.toString(silence.toMillis()));
        impatient.setProperty("socketTimeout", Long.toString(silence.toMillis()));
        return open(impatient);
    }

    private Connection open(Properties settings) throws SQLException {
        // DriverManager.getConnection would quote the URL in its error.
        Connection connection = DriverManager.getDriver(url).connect(url, settings);
        connection.setAutoCommit(true);
        return admission.admitted(connection);
    }
}
