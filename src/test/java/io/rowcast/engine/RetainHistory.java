package io.rowcast.engine;

import io.rowcast.engine.ChangeLog.Commit;
import io.rowcast.engine.RetainQuery.Answer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes to a database of its own, and keeps each commit with the answer that each query then had. */
final class RetainHistory implements AutoCloseable {
    final SampleDatabase database;
    final List<RetainQuery> queries = new ArrayList<>();

    private final RetainWriter writer;
    private final ChangeLog log;

    private final List<Commit> commits = new ArrayList<>();
    private final Map<RetainQuery, List<@Nullable Answer>> answers = new IdentityHashMap<>();
    private final List<Boolean> spoiled = new ArrayList<>();
    private boolean hasZero;
    private boolean open;

    RetainHistory(Random random, Set<RetainTable> partial, RetainGenerator generator, int queryCount)
            throws SQLException {
        this.database = new SampleDatabase("Europe/Berlin", RetainTable.ddl(partial));
        this.writer = new RetainWriter(random);
        this.log = new ChangeLog(database);
        execute(writer.fill());
        while (queries.size() < queryCount) {
            RetainQuery query = generator.next();
            int rows = database.table(query.plain()).size();
            // Most that are empty stay so, and large ones only take time.
            if (rows == 0 ? random.nextInt(12) == 0 : rows < 500) {
                queries.add(query);
                answers.put(query, new ArrayList<>());
            }
        }
        commit();
    }

    int size() {
        return commits.size();
    }

    Commit get(int commit) {
        return commits.get(commit);
    }

    /** It grows with each commit. */
    List<@Nullable Answer> answersTo(RetainQuery query) {
        return answers.get(query);
    }

    /** Whether a row may have had a zero divisor at this commit. */
    boolean wasSpoiled(int commit) {
        return spoiled.get(commit);
    }

    /** Adds a statement to the open transaction, which a read can then find running. */
    void write() throws SQLException {
        execute(writer.write());
    }

    void spoilOrMend() throws SQLException {
        execute(hasZero ? RetainWriter.mend() : writer.spoil());
        hasZero = !hasZero;
    }

    void mend() throws SQLException {
        if (hasZero) {
            spoilOrMend();
        }
    }

    /** It commits at once, since reads would wait for its lock. */
    void truncate() throws SQLException {
        execute("set constraints all immediate; " + writer.truncate());
        commit();
    }

    void commit() throws SQLException {
        // The log leaves out a transaction without changes.
        execute("update beat set id = id; commit");
        open = false;
        commits.add(log.next());
        spoiled.add(hasZero);
        boolean quiet = size() > 1 && get(size() - 1).changes().size() == 1;
        for (RetainQuery query : queries) {
            List<@Nullable Answer> earlier = answers.get(query);
            earlier.add(quiet ? earlier.get(earlier.size() - 1) : query.answer(database));
        }
    }

    @Override
    public void close() throws SQLException {
        log.close();
        database.close();
    }

    private void execute(String sql) throws SQLException {
        database.execute(open ? sql : "begin; " + sql);
        open = true;
    }
}
