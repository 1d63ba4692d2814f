package io.rowcast.spring.internal.store.database;

import io.rowcast.spring.internal.store.database.StoreException.Kind;
import java.net.SocketTimeoutException;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Words what went wrong with a store. */
public final class Failures {

    /** A missing schema, table or column, and corrupt files, in PostgreSQL and in H2. */
    private static final Set<String> DAMAGE =
            Set.of("3F000", "42P01", "42703", "XX001", "XX002", "90079", "42S02", "42S03", "42S04", "42S22", "90030");

    private static final Set<String> CONTENTION = Set.of("55P03", "40P01", "40001", "HYT00", "90131");

    private Failures() {}

    public static StoreException of(Exception failure) {
        Throwable cause = failure;
        while (!(cause instanceof SQLException) && cause.getCause() != null) {
            cause = cause.getCause();
        }
        // The message of a batch quotes its binds.
        if (cause instanceof BatchUpdateException batch && batch.getNextException() != null) {
            cause = batch.getNextException();
        }
        String state = cause instanceof SQLException sql ? stateOf(sql) : "";
        String message = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
        // Some messages of a failed connection quote the URL.
        String safe = message.replaceAll("jdbc:\\S+", "its URL").replaceFirst("[.;]?( SQL statement:)?$", "");
        Throwable shown = message.contains("jdbc:") ? null : cause;
        return DAMAGE.contains(state)
                ? damaged(safe, shown)
                : new StoreException(Kind.UNAVAILABLE, "Rowcast's store is unavailable: " + safe + ".", shown);
    }

    public static StoreException unavailable(String reason) {
        return new StoreException(Kind.UNAVAILABLE, "Rowcast's store is unavailable: " + reason + ".", null);
    }

    public static StoreException damaged(String finding) {
        return damaged(finding, null);
    }

    private static StoreException damaged(String finding, @Nullable Throwable cause) {
        return new StoreException(
                Kind.UNUSABLE,
                "Rowcast's store is damaged: " + finding + ". It has been left as it is. Restore it from a backup, or"
                        + " remove it to start every durable subscription anew.",
                cause);
    }

    public static StoreException newer(String what, int version, int known) {
        return new StoreException(
                Kind.UNUSABLE,
                "Rowcast's store was written by a later release: " + what + " has version " + version
                        + ", and this release knows versions up to " + known
                        + ". It has been left as it is. Run the later release.",
                null);
    }

    public static StoreException split() {
        return new StoreException(
                Kind.UNUSABLE,
                "Rowcast's store has been split among instances for rowcast.cluster.mode=kafka, which cannot be undone."
                        + " Set that mode, or remove the store to start every durable subscription anew.",
                null);
    }

    public static StoreException conflict(String finding) {
        return new StoreException(
                Kind.CONFLICT, "Rowcast's store " + finding + ", so it has to be loaded again.", null);
    }

    public static boolean hasState(StoreException failure, String state) {
        return failure.getCause() instanceof SQLException sql && state.equals(stateOf(sql));
    }

    private static String stateOf(SQLException failure) {
        String precise = MySqlDatabase.stateOf(failure);
        String state = precise != null ? precise : failure.getSQLState();
        return String.valueOf(state != null ? state : SqliteDatabase.stateOf(String.valueOf(failure.getMessage())));
    }

    /** Whether PostgreSQL gave up a statement or a lock, or its driver gave up an answer. */
    static boolean isTimeout(StoreException failure) {
        return hasState(failure, "57014")
                || hasState(failure, "55P03")
                || (failure.getCause() instanceof SQLException sql && sql.getCause() instanceof SocketTimeoutException);
    }

    static StoreException standbyAbsent(String standbys, StoreException timeout) {
        return new StoreException(
                Kind.UNAVAILABLE,
                "Rowcast's store is unavailable: a commit is waiting for a synchronous standby, since"
                        + " synchronous_standby_names is '" + standbys
                        + "'. Start that standby, or take it off the list.",
                timeout.getCause());
    }

    /** Whether another transaction was in the way. */
    public static boolean isContention(StoreException failure) {
        return CONTENTION.stream().anyMatch(state -> hasState(failure, state));
    }
}
