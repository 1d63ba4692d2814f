package io.rowcast.spring.oracle;

import io.rowcast.spring.listeners.TriggerSite.Product;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Writes for H2 and SQLite, with all that each can do to a row. Money only moves, so the accounts add up to the same. */
record TriggerWorkload(Product product) implements Workload {

    static final String TABLES = "accounts, tags, slots, tallies";
    static final int ACCOUNTS = 20;
    static final long TOTAL = ACCOUNTS * 100L;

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

    private String tag(Dice dice) {
        String id = product == Product.SQLITE && dice.oneIn(6) ? "null" : Integer.toString(dice.between(-1, 12));
        return "(" + id + ", " + dice.pick(CODES) + ", " + dice.between(0, 12) + ", "
                + dice.pick("null", "1", "2", "0.1", "1e-300", "0.30000000000000004") + ")";
    }
}
