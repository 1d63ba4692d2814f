package io.rowcast.spring.internal.source.triggers;

import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.SQLException;
import java.util.function.BooleanSupplier;

/** The one connection on which a source writes. One thread at a time. */
record Writer(TriggerDatabase database, SqlSession session) {

    /** Runs a transaction, again and again while others hold the locks that it needs. Then it throws the last failure. */
    void transact(BooleanSupplier mayRetry, Work work) throws SQLException {
        retry(mayRetry, () -> {
            session.execute(database.beginSql());
            try {
                work.run();
                session.execute("commit");
            } catch (SQLException | RuntimeException e) {
                rollBack(e);
                throw e;
            }
        });
    }

    /** The same for work outside a transaction. The database does the waiting. */
    void retry(BooleanSupplier mayRetry, Work work) throws SQLException {
        while (true) {
            try {
                work.run();
                return;
            } catch (SQLException e) {
                if (!database.isBusy(e) || !mayRetry.getAsBoolean()) {
                    throw e;
                }
            }
        }
    }

    private void rollBack(Exception cause) {
        try {
            session.execute("rollback");
        } catch (SQLException e) {
            cause.addSuppressed(e);
        }
    }

    interface Work {
        void run() throws SQLException;
    }
}
