package io.rowcast.spring.oracle;

import java.sql.Statement;

/** Writes to the tables of a {@link PlainOracleRun}. Money only moves, so the accounts add up to the same. */
interface PlainWorkload extends Workload {

    String TABLES = "accounts, tags, slots, tallies";
    int ACCOUNTS = 20;
    long TOTAL = ACCOUNTS * 100L;

    /** Runs one transaction, which may roll back. */
    void transact(Statement statement, Dice dice, Runnable onEnd) throws Exception;
}
