package io.rowcast.spring.crash;

import java.util.List;
import java.util.function.Predicate;

/**
 * What the application asks of PostgreSQL.
 *
 * @param sql in lower case, without quotes around names
 * @param earlier the statements of its transaction so far, {@code begin} apart
 * @param onOwnConnection whether it is one of Rowcast's, outside the application's pool
 */
record Request(String sql, List<String> earlier, boolean onOwnConnection) {

    /** Stands for the message that tells the server how much of its log it may forget. */
    static final String RELEASE = "standby status update";

    static final String STREAM = "start_replication";

    boolean has(String part) {
        return sql.contains(part);
    }

    boolean follows(Predicate<String> statement) {
        return earlier.stream().anyMatch(statement);
    }

    boolean commits(Predicate<String> statement) {
        return sql.equals("commit") && follows(statement);
    }
}
