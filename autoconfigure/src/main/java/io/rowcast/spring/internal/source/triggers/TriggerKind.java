package io.rowcast.spring.internal.source.triggers;

import io.rowcast.spring.internal.setup.Bookmark;
import io.rowcast.spring.internal.setup.Connections;
import io.rowcast.spring.internal.setup.Login;
import io.rowcast.spring.internal.setup.SetupSettings;
import io.rowcast.spring.internal.setup.SqlSession;
import io.rowcast.spring.internal.source.SourceKind;
import io.rowcast.spring.internal.source.SourceSetup;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Captures H2 or SQLite with triggers. Neither driver is needed until its database is met. */
public final class TriggerKind implements SourceKind {

    private final String productName;
    private final Function<OwnNames, TriggerDatabase> databases;
    private final TriggerSettings settings;

    /** Where this process left off before a restart of its own. It is all that there is to go on from without a store. */
    private final AtomicReference<@Nullable Bookmark> leftOff = new AtomicReference<>();

    private TriggerKind(String productName, Function<OwnNames, TriggerDatabase> databases, TriggerSettings settings) {
        this.productName = productName;
        this.databases = databases;
        this.settings = settings;
    }

    public static TriggerKind h2(TriggerSettings settings) {
        // Not a reference to the constructor, which would load the driver's classes.
        return new TriggerKind("H2", names -> new H2Triggers(names), settings);
    }

    public static TriggerKind sqlite(TriggerSettings settings) {
        return new TriggerKind("SQLite", names -> new SqliteTriggers(names), settings);
    }

    @Override
    public String productName() {
        return productName;
    }

    /** All that the source keeps is inside the database, which may be renamed or copied. */
    @Override
    public String databaseName(Connection pooled) {
        return "main";
    }

    @Override
    public void check(Connection pooled, String name) throws SQLException {
        database(name).check(new SqlSession(pooled));
    }

    @Override
    public boolean hasLeftovers(Connection pooled, String name) throws SQLException {
        TriggerDatabase database = database(name);
        SqlSession session = new SqlSession(pooled);
        return database.exists(session, OwnNames.STATE) && !database.isClaimed(session);
    }

    @Override
    public SourceSetup newSetup(Login login, String name, SetupSettings setup) {
        TriggerDatabase database = database(name);
        Connections connections = new Connections() {
            @Override
            public String productName() {
                return productName;
            }

            @Override
            public Connection open() throws SQLException {
                return database.connect(login);
            }
        };
        return new TriggerSetup(name, database, connections, setup, settings, leftOff);
    }

    private TriggerDatabase database(String name) {
        return databases.apply(new OwnNames(name));
    }
}
