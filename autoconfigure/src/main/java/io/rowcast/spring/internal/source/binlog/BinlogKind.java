package io.rowcast.spring.internal.source.binlog;

import io.rowcast.spring.internal.setup.Bookmark;
import io.rowcast.spring.internal.setup.Login;
import io.rowcast.spring.internal.setup.MySqlConnections;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.setup.SetupSettings;
import io.rowcast.spring.internal.setup.SqlSession;
import io.rowcast.spring.internal.source.GuestSetup;
import io.rowcast.spring.internal.source.LeaseLock;
import io.rowcast.spring.internal.source.SourceKind;
import io.rowcast.spring.internal.source.SourceSetup;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Captures MySQL or MariaDB through its binary log. Neither a driver nor a connector is needed until one is met. */
public final class BinlogKind implements SourceKind {

    private final String productName;
    private final BinlogStream.Factory streams;

    /** Where the last start of this process left off. It is all that there is to go on from without a store. */
    private final AtomicReference<@Nullable LeftOff> leftOff = new AtomicReference<>();

    public BinlogKind(String productName, BinlogStream.Factory streams) {
        this.productName = productName;
        this.streams = streams;
    }

    @Override
    public String productName() {
        return productName;
    }

    @Override
    public String databaseName(Connection pooled) throws SQLException {
        String name = pooled.getCatalog();
        if (name == null || name.isEmpty()) {
            throw new SetupException(
                    "spring.datasource.url names no database.", "End its path with the database's name.");
        }
        return name;
    }

    /** Connector/J may add the client's host to it. */
    @Override
    public String userName(Connection pooled) throws SQLException {
        String account = new SqlSession(pooled).texts("select user()").get(0);
        return account.substring(0, account.lastIndexOf('@'));
    }

    @Override
    public void check(Connection pooled, String name) throws SQLException {
        new ServerFitness(new SqlSession(pooled)).requireSettings();
    }

    @Override
    public boolean hasLeftovers(Connection pooled, String name) throws SQLException {
        return new Beats(name).isAbandoned(new SqlSession(pooled));
    }

    @Override
    public SourceSetup newSetup(Login login, String name, SetupSettings settings) {
        return new BinlogSetup(name, connections(login), settings, streams, leftOff);
    }

    @Override
    public LeaseLock leaseLock(Login login, String name) {
        return new NamedLeaseLock(connections(login), name);
    }

    @Override
    public GuestSetup newGuestSetup(Login login, String name, SetupSettings settings) {
        // Another instance moves on from there.
        leftOff.set(null);
        return new BinlogGuest(name, connections(login));
    }

    private MySqlConnections connections(Login login) {
        return new MySqlConnections(productName, login.configuredUrl(), login.properties(), login.admission());
    }

    record LeftOff(Bookmark bookmark, History history) {}
}
