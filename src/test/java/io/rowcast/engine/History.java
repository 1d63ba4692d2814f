package io.rowcast.engine;

import io.rowcast.engine.ChangeLog.Commit;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Writes to a database of its own, and keeps each commit as its log has it. */
abstract class History implements AutoCloseable {

    final SampleDatabase database;
    private final ChangeLog log;
    private final List<Commit> commits = new ArrayList<>();
    private boolean hasZero;
    private boolean open;

    History(SampleDatabase database) throws SQLException {
        this.database = database;
        this.log = new ChangeLog(database);
    }

    /** Adds a statement to the open transaction, which a read can then find running. */
    abstract void write() throws SQLException;

    /** It commits at once, since reads would wait for its lock. */
    abstract void truncate() throws SQLException;

    /** A statement that gives a row a zero divisor, or takes all of them away. */
    abstract String spoiling(boolean mends);

    /** Notes the database's answers after a commit. */
    abstract void committed(boolean withoutWrites) throws SQLException;

    /** A statement with the names that this database has. */
    String named(String sql) {
        return sql;
    }

    boolean isSpoiled() {
        return hasZero;
    }

    void spoilOrMend() throws SQLException {
        execute(spoiling(hasZero));
        hasZero = !hasZero;
    }

    void commit() throws SQLException {
        boolean withoutWrites = !open;
        // The log leaves out a transaction without changes.
        execute("update beat set id = id; commit");
        open = false;
        commits.add(log.next());
        committed(withoutWrites);
    }

    void execute(String sql) throws SQLException {
        database.execute(named(open ? sql : "begin; " + sql));
        open = true;
    }

    int size() {
        return commits.size();
    }

    Commit get(int commit) {
        return commits.get(commit);
    }

    void mend() throws SQLException {
        if (hasZero) {
            spoilOrMend();
        }
    }

    @Override
    public void close() throws SQLException {
        log.close();
        database.close();
    }
}
