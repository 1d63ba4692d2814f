package io.rowcast.spring.oracle;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.Set;
import java.util.concurrent.FutureTask;
import org.postgresql.PGConnection;

/** One connection that plays a workload, step by step, so that its transaction can be left open. */
final class Writer implements AutoCloseable {

    /** What writers do to one another: a duplicate key, a lost parent or row, a lock held too long, a deadlock. */
    private static final Set<String> COLLISIONS = Set.of("23505", "23503", "22012", "55P03", "40P01");

    private final Connection connection;
    private final Workload workload;
    private final Dice dice;

    Writer(Connection connection, Workload workload, Dice dice) throws SQLException {
        this.connection = connection;
        this.workload = workload;
        this.dice = dice;
        try (Statement statement = connection.createStatement()) {
            statement.execute("set lock_timeout = '25ms'");
        }
        connection.setAutoCommit(false);
    }

    /** Adds a few writes to the transaction, some of them under a savepoint that is then released or rolled back. */
    void write() throws SQLException {
        for (int left = dice.between(1, 4); left > 0; left--) {
            Savepoint savepoint = dice.oneIn(3) ? connection.setSavepoint() : null;
            boolean regretted = dice.oneIn(3);
            boolean written = attempt(workload.write(dice));
            if (savepoint == null) {
                if (!written) {
                    connection.rollback();
                }
            } else if (written && !regretted) {
                connection.releaseSavepoint(savepoint);
            } else {
                connection.rollback(savepoint);
            }
        }
    }

    /** Makes sure that the transaction has an id, so that a snapshot lists it as running. */
    void takeId() throws SQLException {
        attempt("select pg_current_xact_id()");
    }

    /** Usually commits, and says whether it did. */
    boolean end() throws SQLException {
        if (dice.oneIn(6)) {
            connection.rollback();
            return false;
        }
        connection.commit();
        return true;
    }

    /**
     * Runs the action while the commit is in the log but no other connection sees it, by having it wait for a standby
     * that never comes. A transaction that has written nothing does not wait.
     */
    void commitUnseen(Database database, Runnable meanwhile) throws Exception {
        attempt("set local synchronous_commit = on");
        int process = connection.unwrap(PGConnection.class).getBackendPID();
        FutureTask<?> commit = new FutureTask<>(() -> {
            connection.commit();
            return null;
        });
        new Thread(commit).start();
        Patience.until("the commit to wait", () -> commit.isDone() || database.waitsForStandby(process));
        try {
            meanwhile.run();
        } finally {
            database.stopWaitingForStandby(process);
            commit.get();
        }
    }

    void fill() throws SQLException {
        insist(workload.fill(dice), () -> {});
    }

    /** Runs the action while the truncation is written but not committed. It must not wait for the tables. */
    void truncate(Runnable beforeCommit) throws SQLException {
        insist(workload.truncate(dice), beforeCommit);
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private void insist(String sql, Runnable beforeCommit) throws SQLException {
        while (!attempt("set local lock_timeout = '500ms';\n" + sql)) {
            connection.rollback();
        }
        beforeCommit.run();
        connection.commit();
    }

    private boolean attempt(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
            return true;
        } catch (SQLException e) {
            if (COLLISIONS.contains(e.getSQLState())) {
                return false;
            }
            throw new SQLException(e.getMessage() + " in: " + sql, e);
        }
    }
}
