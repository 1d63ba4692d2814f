package io.rowcast.spring.internal.setup.postgres;

import io.rowcast.spring.internal.setup.Admission;
import io.rowcast.spring.internal.setup.Connections;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.postgresql.Driver;
import org.postgresql.PGProperty;

/** Opens connections as the application's pool does, but outside it. It never shows its URL, which may hold a password. */
public final class DirectConnections implements Connections {

    public static final String PRODUCT = "PostgreSQL";

    static final String APPLICATION_NAME = "rowcast";

    private static final String REPLICATION = "&replication=database&preferQueryMode=simple&assumeMinServerVersion=10";
    private static final Duration PROBE_PATIENCE = Duration.ofSeconds(10);

    private final String url;
    private final Supplier<Properties> properties;
    private final Admission admission;

    public DirectConnections(String url, Supplier<Properties> properties) {
        this(url, properties, Admission.OPEN);
    }

    public DirectConnections(String url, Supplier<Properties> properties, Admission admission) {
        this.admission = admission;
        this.url = url;
        this.properties = properties;
    }

    public SqlSession session() throws SQLException {
        return new SqlSession(open());
    }

    /** A connection that speaks the replication protocol as well as SQL. */
    public Connection openForReplication() throws SQLException {
        return open(REPLICATION);
    }

    /** The same, and tells of its socket, unless the application makes the sockets itself. */
    public Connection openForReplication(Consumer<ReplicationSocket> sockets) throws SQLException {
        Properties given = Driver.parseURL(url, properties.get());
        if (given == null || PGProperty.SOCKET_FACTORY.isPresent(given) || !ReplicationSockets.areVisibleToDriver()) {
            return openForReplication();
        }
        return ReplicationSockets.open(factory -> open(REPLICATION + factory), sockets);
    }

    @Override
    public String productName() {
        return PRODUCT;
    }

    @Override
    public Connection open() throws SQLException {
        return open("");
    }

    @Override
    public void label(Connection connection, String name) throws SQLException {
        connection.setClientInfo("ApplicationName", name);
    }

    @Override
    public void probe() throws SQLException {
        new DirectConnections(url, properties).open(PROBE_PATIENCE).close();
    }

    /** A connection that fails when the server stays silent for this many whole seconds, also while logging in. */
    public Connection open(Duration silence) throws SQLException {
        return open("&socketTimeout=" + silence.toSeconds());
    }

    private Connection open(String parameters) throws SQLException {
        // In the URL, because it overrides the driver's properties, and last, because the last of a name counts.
        String full = url + (url.contains("?") ? "&" : "?") + "ApplicationName=" + APPLICATION_NAME
                + "&tcpKeepAlive=true" + parameters;
        Connection connection = new Driver().connect(full, properties.get());
        if (connection == null) {
            throw new SQLException("The DataSource's URL does not start with jdbc:postgresql:");
        }
        return admission.admitted(connection);
    }
}
