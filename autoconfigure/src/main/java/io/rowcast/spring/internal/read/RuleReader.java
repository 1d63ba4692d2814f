package io.rowcast.spring.internal.read;

import io.rowcast.engine.AccessRules;
import io.rowcast.spring.internal.setup.Deadline;
import java.sql.SQLException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Reads roles, grants and policies, on a thread of its own and once for all who ask together. Thread-safe. */
public final class RuleReader {

    private final Readers readers;
    private final SharedCall<Rules> calls;
    private volatile @Nullable Rules last;

    RuleReader(Readers readers, Threads threads) {
        this.readers = readers;
        this.calls = new SharedCall<>("rules", threads, this::ask);
    }

    /** Rules that have all that has been committed by now. */
    public Future<Rules> next() {
        return calls.next();
    }

    public Rules read(Deadline deadline) {
        return Waits.until(deadline, next(), Questions::late);
    }

    void close() {
        calls.close();
    }

    private Rules ask() throws SQLException {
        long now = System.nanoTime();
        Rules before = last;
        AccessRules known = before == null ? null : before.access();
        Rules rules = readers.use(reader -> new Rules(reader.accessRules(known), reader.role(), now));
        last = rules;
        return rules;
    }
}
