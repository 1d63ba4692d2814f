package io.rowcast.engine;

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
final class RetainHistory extends History {
    final List<RetainQuery> queries = new ArrayList<>();

    private final RetainWriter writer;

    private final Map<RetainQuery, List<@Nullable Answer>> answers = new IdentityHashMap<>();
    private final List<Boolean> spoiled = new ArrayList<>();

    RetainHistory(Random random, Set<RetainTable> partial, RetainGenerator generator, int queryCount)
            throws SQLException {
        super(new SampleDatabase("Europe/Berlin", RetainTable.ddl(partial)));
        this.writer = new RetainWriter(random);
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

    /** It grows with each commit. */
    List<@Nullable Answer> answersTo(RetainQuery query) {
        return answers.get(query);
    }

    /** Whether a row may have had a zero divisor at this commit. */
    boolean wasSpoiled(int commit) {
        return spoiled.get(commit);
    }

    @Override
    void write() throws SQLException {
        execute(writer.write());
    }

    @Override
    String spoiling(boolean mends) {
        return mends ? RetainWriter.mend() : writer.spoil();
    }

    @Override
    void truncate() throws SQLException {
        execute("set constraints all immediate; " + writer.truncate());
        commit();
    }

    @Override
    void committed(boolean withoutWrites) throws SQLException {
        spoiled.add(isSpoiled());
        boolean quiet = size() > 1 && get(size() - 1).changes().size() == 1;
        for (RetainQuery query : queries) {
            List<@Nullable Answer> earlier = answers.get(query);
            earlier.add(quiet ? earlier.get(earlier.size() - 1) : query.answer(database));
        }
    }
}
