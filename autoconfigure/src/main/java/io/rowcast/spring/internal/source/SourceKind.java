package io.rowcast.spring.internal.source;

import io.rowcast.spring.internal.setup.Login;
import io.rowcast.spring.internal.setup.SetupSettings;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * One way to capture the changes of one kind of database. It lives as long as the application context. Its positions are
 * growing 64-bit numbers in the text of {@link io.rowcast.spring.internal.setup.Positions}.
 */
public interface SourceKind {

    /** The database's, as JDBC gives it. */
    String productName();

    /** What tells the database from others, in the source's default name. */
    default String databaseName(Connection pooled) throws SQLException {
        return pooled.getCatalog();
    }

    /** The one to log in with. */
    default String userName(Connection pooled) throws SQLException {
        return pooled.getMetaData().getUserName();
    }

    /** Refuses settings of the application's own connections that capture would not work with. */
    default void check(Connection pooled, String name) throws SQLException {}

    /** Whether the database keeps changes for a source of this name, which a durable subscription may be waiting for. */
    boolean hasLeftovers(Connection pooled, String name) throws SQLException;

    /** Touches nothing yet. */
    SourceSetup newSetup(Login login, String name, SetupSettings settings);

    /** Null if one instance at a time runs on such a source. Touches nothing yet. */
    default @Nullable LeaseLock leaseLock(Login login, String name) {
        return null;
    }

    /** For an instance that does not hold the {@linkplain #leaseLock lease}. Touches nothing yet. */
    default GuestSetup newGuestSetup(Login login, String name, SetupSettings settings) {
        throw new UnsupportedOperationException("This source has no lease");
    }
}
