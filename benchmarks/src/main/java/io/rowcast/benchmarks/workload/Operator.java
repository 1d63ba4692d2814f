package io.rowcast.benchmarks.workload;

/** How a term compares a field with its constants. */
public enum Operator {
    EQUAL("="),
    NOT_EQUAL("<>"),
    LESS("<"),
    GREATER(">"),
    AT_LEAST(">="),
    BETWEEN("between"),
    IN("in"),
    IS_NULL("is null"),
    IS_NOT_NULL("is not null");

    private final String sql;

    Operator(String sql) {
        this.sql = sql;
    }

    String sql() {
        return sql;
    }
}
