package io.rowcast.spring.internal.setup.postgres;

import java.util.List;

/**
 * One piece of DDL, which runs in a transaction of its own.
 *
 * @param relation the table or partition that it concerns, named as in SQL
 * @param lockMode the lock on that relation to take first
 * @param missingPrivileges why the application's role cannot run it; empty if it can
 */
record Step(String relation, String lockMode, String sql, List<String> missingPrivileges) {

    /** Its statements, as a DBA would run them. */
    List<String> script() {
        return List.of("BEGIN", lockSql(), sql, "COMMIT");
    }

    String lockSql() {
        return "LOCK TABLE " + relation + " IN " + lockMode + " MODE";
    }
}
