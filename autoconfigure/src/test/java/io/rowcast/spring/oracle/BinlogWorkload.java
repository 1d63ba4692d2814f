package io.rowcast.spring.oracle;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes for MySQL and MariaDB. */
final class BinlogWorkload implements PlainWorkload {

    private static final String[] CODES = {"null", "'a'", "'b'", "'c'", "'ß😀'", "''"};

    /** A duplicate key, a wait for a lock, and a deadlock. */
    private static final Set<Integer> COLLISIONS = Set.of(1062, 1205, 1213);

    String[] schema() {
        return Stream.concat(
                        Stream.of(
                                "create table accounts (id integer primary key, branch integer, balance integer)",
                                "create table tags (id integer primary key, code varchar(9) unique, n integer default 3,"
                                        + " weight double precision) character set utf8mb4",
                                "create table tallies (n integer, code varchar(9)) character set utf8mb4",
                                "create table slots (shelf varchar(9), place integer, n integer, tag integer,"
                                        + " twice integer generated always as (n * 2), primary key (shelf, place))"),
                        IntStream.range(0, ACCOUNTS).mapToObj(id -> "insert into accounts values (" + id + ", 0, 100)"))
                .toArray(String[]::new);
    }

    @Override
    public String fill(Dice dice) {
        return "replace into tags values " + tag(dice);
    }

    @Override
    public String write(Dice dice) {
        int id = dice.between(-1, 12);
        int n = dice.between(0, 12);
        return switch (dice.between(0, 12)) {
            case 0, 1, 2 ->
                "update accounts set balance = balance + if(id = %1$d, %3$d, -%3$d) where id in (%1$d, %2$d)"
                        .formatted(dice.between(0, 9), dice.between(10, ACCOUNTS - 1), n);
            case 3 -> "update accounts set branch = " + n % 4 + " where id = " + dice.between(0, ACCOUNTS - 1);
            case 4, 5 -> fill(dice);
            case 6 ->
                "update tags set " + dice.pick("id = id + 1", "code = " + dice.pick(CODES), "n = n + 1", "n = null")
                        + " where id between " + id + " and " + (id + 2) + " order by id desc";
            case 7 -> "delete from " + dice.pick("tags", "slots", "tallies") + " where n = " + n;
            case 8, 9 ->
                "replace into slots (shelf, place, n, tag) values (%s, %d, %d, %d)"
                        .formatted(dice.pick("'a'", "'A'", "'b'"), dice.between(0, 4), n, id);
            case 10 ->
                "update slots set " + dice.pick("n = " + n, "place = place + 1", "shelf = upper(shelf)")
                        + " where place = " + n % 5;
            case 11 -> "insert into tallies values (" + n % 4 + ", " + dice.pick(CODES) + ")";
            default -> "insert into tags values " + tag(dice) + " on duplicate key update n = " + n;
        };
    }

    @Override
    public String truncate(Dice dice) {
        return "truncate table " + dice.pick("slots", "tallies");
    }

    @Override
    public void transact(Statement statement, Dice dice, Runnable onEnd) throws Exception {
        // The server does not see a deadlock in which one writer waits behind a TRUNCATE and another for a row.
        statement.execute("set innodb_lock_wait_timeout = 1");
        if (dice.oneIn(40)) {
            attempt(statement, truncate(dice));
        }
        statement.execute("begin");
        for (int left = dice.between(1, 5); left > 0; left--) {
            attempt(statement, write(dice));
        }
        // So transactions commit in another order than they wrote.
        Thread.sleep(dice.between(0, 6));
        statement.execute(dice.oneIn(6) ? "rollback" : "commit");
        onEnd.run();
    }

    private static void attempt(Statement statement, String sql) throws SQLException {
        try {
            statement.execute(sql);
        } catch (SQLException e) {
            if (!COLLISIONS.contains(e.getErrorCode())) {
                throw new SQLException(e.getMessage() + " in: " + sql, e);
            }
        }
    }

    private static String tag(Dice dice) {
        return "(" + dice.between(-1, 12) + ", " + dice.pick(CODES) + ", " + dice.between(0, 12) + ", "
                + dice.pick("null", "1", "0.1", "1e-300", "0.30000000000000004") + ")";
    }
}
