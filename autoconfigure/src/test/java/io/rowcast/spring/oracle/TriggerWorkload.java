package io.rowcast.spring.oracle;

import io.rowcast.spring.listeners.TriggerSite.Product;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Writes for H2 and SQLite, with all that each can do to a row. Money only moves, so the accounts add up to the same. */
record TriggerWorkload(Product product) implements PlainWorkload {

    private static final String[] CODES = {"null", "'a'", "'A'", "'b'", "'c'", "'d'", "'é'", "''"};

    String[] schema() {
        List<String> sql = new ArrayList<>(List.of(
                "create table accounts (id integer primary key, branch integer, balance integer)",
                "create table tags (id integer primary key, code varchar(9) unique, n integer, weight double precision)",
                "create table tallies (n integer, code varchar(9))"));
        String slots = "create table slots (shelf varchar(9), place integer, n integer,"
                + " tag integer references tags on delete cascade on update cascade, ";
        if (product == Product.H2) {
            sql.add(slots + "twice integer generated always as (n * 2), primary key (shelf, place))");
        } else {
            sql.add(slots + "twice integer generated always as (n * 2) unique,"
                    + " primary key (shelf collate nocase, place)) without rowid");
            sql.add("create unique index \"odd (one\" on tags (n % 7 desc, /* ), */ lower(code || ',)')) where n > 3");
            sql.add("create unique index weights on tags (weight)");
        }
        IntStream.range(0, ACCOUNTS).forEach(id -> sql.add("insert into accounts values (" + id + ", 0, 100)"));
        return sql.toArray(String[]::new);
    }

    @Override
    public String fill(Dice dice) {
        return (product == Product.H2 ? "merge into tags key (id)" : "replace into tags") + " values " + tag(dice);
    }

    @Override
    public String write(Dice dice) {
        int id = dice.between(-1, 12);
        int n = dice.between(0, 12);
        String or = product == Product.H2 ? "" : dice.pick("", "or replace ", "or replace ", "or ignore ");
        return switch (dice.between(0, 12)) {
            case 0, 1, 2 ->
                "update accounts set balance = balance + case id when %1$d then %3$d else -%3$d end where id in (%1$d, %2$d)"
                        .formatted(dice.between(0, 9), dice.between(10, ACCOUNTS - 1), n);
            case 3 -> "update accounts set branch = " + n % 4 + " where id = " + dice.between(0, ACCOUNTS - 1);
            case 4, 5 -> fill(dice);
            case 6 ->
                "update " + or + "tags set "
                        + dice.pick("id = id + 1", "code = " + dice.pick(CODES), "n = n + 1", "weight = " + n)
                        + " where id between " + id + " and " + (id + 2);
            case 7 -> "delete from " + dice.pick("tags", "slots", "tallies") + " where n = " + n;
            case 8, 9 ->
                "insert %sinto slots (shelf, place, n, tag) values (%s, %d, %d, (select max(id) from tags where id <= %d))"
                        .formatted(or, dice.pick("'a'", "'A'", "'b'"), dice.between(0, 4), n, id);
            case 10 ->
                "update " + or + "slots set " + dice.pick("n = " + n, "place = place + 1", "shelf = upper(shelf)")
                        + " where place = " + n % 5;
            case 11 -> "insert into tallies values (" + n % 4 + ", " + dice.pick(CODES) + ")";
            default ->
                product == Product.H2
                        ? "update tallies set n = n + 1 where n = " + n % 4
                        : "insert into tags values " + tag(dice) + " on conflict do update set n = excluded.n";
        };
    }

    @Override
    public String truncate(Dice dice) {
        return (product == Product.H2 ? "truncate table " : "delete from ") + dice.pick("slots", "tallies");
    }

    @Override
    public void transact(Statement statement, Dice dice, Runnable onEnd) throws Exception {
        boolean h2 = product == Product.H2;
        if (h2) {
            statement.execute("set lock_timeout 25");
        } else {
            statement.execute("pragma recursive_triggers = " + dice.oneIn(3));
        }
        if (dice.oneIn(40)) {
            attempt(statement, truncate(dice));
        }
        statement.execute(h2 ? "begin" : "begin immediate");
        for (int left = dice.between(1, 5); left > 0; left--) {
            attempt(statement, write(dice));
        }
        // On H2 this makes transactions commit in another order than they wrote.
        Thread.sleep(h2 ? dice.between(0, 6) : 0);
        statement.execute(dice.oneIn(6) ? "rollback" : "commit");
        onEnd.run();
        Thread.sleep(h2 ? 0 : dice.between(0, 6));
    }

    /** A statement may collide with a constraint, or with another writer. */
    private static void attempt(Statement statement, String sql) throws SQLException {
        try {
            statement.execute(sql);
        } catch (SQLException e) {
            // So H2 tells the victim of a deadlock that has just stopped waiting.
            if (e.getMessage().contains("has status ROLLING_BACK")) {
                statement.execute("rollback");
            } else if (!Pattern.compile("SQLITE_CONSTRAINT|\\[(23\\d{3}|50200|40001|90131)-")
                    .matcher(e.getMessage())
                    .find()) {
                throw new SQLException(e.getMessage() + " in: " + sql, e);
            }
        }
    }

    private String tag(Dice dice) {
        String id = product == Product.SQLITE && dice.oneIn(6) ? "null" : Integer.toString(dice.between(-1, 12));
        return "(" + id + ", " + dice.pick(CODES) + ", " + dice.between(0, 12) + ", "
                + dice.pick("null", "1", "2", "0.1", "1e-300", "0.30000000000000004") + ")";
    }
}
