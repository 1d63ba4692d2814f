package io.rowcast.spring.internal.ledger;

import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientConnectionException;
import java.util.List;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.transaction.CannotCreateTransactionException;

/** Tells a failure that any change would have met from one that this change may have caused. */
final class Outages {

    private static final int MAX_CAUSES = 20;

    /**
     * SQLSTATE prefixes: a failed connection, a lack of resources, a server that is stopping or starting, and a conflict with
     * another transaction, which two serializable listeners can have over nothing but their cursors.
     */
    private static final List<String> STATES = List.of("08", "53", "57P", "40001", "40P01");

    private Outages() {}

    static boolean isOutage(Throwable thrown) {
        boolean unreachable = false;
        Throwable cause = thrown;
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++) {
            if (cause instanceof CannotCreateTransactionException
                    || cause instanceof SQLTransientConnectionException
                    || cause instanceof SQLNonTransientConnectionException
                    || cause instanceof SQLRecoverableException) {
                return true;
            }
            // The state decides, since Spring also counts a value that is too large as a failed resource.
            if (cause instanceof SQLException sql && sql.getSQLState() != null) {
                return STATES.stream().anyMatch(sql.getSQLState()::startsWith);
            }
            unreachable |= cause instanceof DataAccessResourceFailureException;
            cause = cause.getCause();
        }
        return unreachable;
    }
}
