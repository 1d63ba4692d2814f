package io.rowcast.spring.internal.store.database;

import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** All that differs between the databases that can hold a store. */
public interface StoreDatabase {

    /** As JDBC gives it. In lower case, it is the folder of its migrations. */
    String productName();

    /** Where the store's tables are. */
    default String schema(String configured) {
        return configured;
    }

    default String quote(String name) {
        return SqlSession.quote(name);
    }

    /** The setting by which Hibernate is told the schema. */
    default String schemaSetting() {
        return "hibernate.default_schema";
    }

    /** What Hibernate cannot tell from the product's name. */
    default Map<String, Object> hibernateSettings() {
        return Map.of();
    }

    /** With time-outs and durable commits, and without auto-commit. */
    Connection connect(Duration lockTimeout) throws SQLException;

    /** True only if it is certain, without creating the database, that there is none. */
    boolean isAbsent() throws SQLException;

    /** The lower-case names of the schema's tables; null if there is no such schema. */
    @Nullable
    Set<String> tables(Connection connection, String schema) throws SQLException;

    /** The statements that would let this connection's user read and write these tables; none if it can. */
    List<String> missingGrants(Connection connection, String schema, Collection<String> tables) throws SQLException;

    /** A migration's statements as a script that also lets the user read and write the tables. */
    default List<String> forAdministrator(List<String> statements, String schema, List<String> tables, String user) {
        List<String> all = new ArrayList<>(List.of("begin"));
        all.addAll(statements);
        all.add("grant usage on schema " + schema + " to " + quote(user));
        tables.forEach(table ->
                all.add("grant select, insert, update, delete on " + schema + "." + table + " to " + quote(user)));
        all.add("commit");
        return all;
    }

    /** Whether the user lacks the right to a statement. */
    default boolean isDenial(SQLException failure) {
        return "42501".equals(failure.getSQLState());
    }

    /** Keeps other processes from migrating until the transaction ends. */
    void lockForMigration(Connection connection) throws SQLException;

    /** Whether several processes can have it open. */
    default boolean isShared() {
        return true;
    }

    /** What else the move of a cursor sets, after a comma, so that {@link #endLockHolders} can tell whose it is. */
    default String signature() {
        return "";
    }

    /** Ends the sessions that have changed these cursors and not committed, if the database can tell which and lets it. */
    default void endLockHolders(Connection connection, String tableWhere, Object... binds) throws SQLException {}

    /** Runs a transaction that locks a source's shards. */
    default <T> T onShards(String source, Supplier<T> transaction) {
        return transaction.get();
    }

    /** Runs a transaction that writes. */
    default <T> T writing(Supplier<T> transaction) {
        return transaction.get();
    }

    /** Starts a transaction, in which all statements see the same rows if it is a snapshot. */
    void begin(Connection connection, boolean snapshot, boolean writes) throws SQLException;

    /** SQL for a placeholder whose place does not tell its type. */
    default String placeholder(String type) {
        return "cast(? as " + type + ")";
    }

    /** SQL for the element, counted from 0, of a placeholder's {@link #array}. */
    default String element(String index) {
        return "(cast(? as bigint array))[" + index + " + 1]";
    }

    default Object array(Long[] elements) {
        return elements;
    }

    /**
     * Runs the writes in order, in as few round trips as it can.
     *
     * @param last whether it may also commit
     * @return how many rows the first statement changed
     */
    default int write(Connection connection, List<Write> writes, boolean last) throws SQLException {
        return Write.inBatches(connection, writes);
    }

    /** Returns once all that has been committed would survive a power cut. */
    void harden(Connection connection) throws SQLException;

    /** Writes out what the open transaction has changed so far, if the database keeps that in this JVM's heap. */
    default void unload(Connection connection) throws SQLException {}

    /** The same failure, with its cause named if the driver's message hides that. */
    default StoreException explain(StoreException failure) {
        return failure;
    }

    /** Loads one that the application has to bring. */
    static Driver driver(String className, String dependency, @Nullable ClassLoader loader) {
        try {
            return (Driver)
                    ClassUtils.forName(className, loader).getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new SetupException(
                    "The driver for rowcast.store.url is not on the class path.",
                    "Add the dependency " + dependency + ".",
                    e);
        }
    }

    /** Connects to an embedded database. */
    interface Opener {
        Connection open(boolean mayCreate) throws SQLException;

        /** Whether opening it, without creating it, fails with one of these codes. Any other failure is thrown. */
        default boolean failsWith(IntPredicate errorCodes) throws SQLException {
            try {
                open(false).close();
                return false;
            } catch (SQLException e) {
                if (errorCodes.test(e.getErrorCode())) {
                    return true;
                }
                throw e;
            }
        }
    }
}
