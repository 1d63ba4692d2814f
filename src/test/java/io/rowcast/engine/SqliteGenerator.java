package io.rowcast.engine;

import io.rowcast.internal.dialect.sqlite.value.Literals;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Random queries and writes on tables in which any cell may hold any storage class. */
final class SqliteGenerator {

    static final List<String> SCHEMA = List.of(
            """
            create table t (id integer primary key, i int, r real, n decimal(10, 2), s varchar(20), b,
                c text collate nocase, p text collate rtrim, g text as (i || s))
            """,
            "create table u (k text collate nocase not null primary key, i integer, s text, b blob) without rowid",
            "create table bag (i int, s text, b any) strict",
            "create index t_c on t (c)",
            "create index t_n on t (n)");

    private static final List<@Nullable Object> VALUES = Arrays.asList(
            null,
            null,
            null,
            0L,
            1L,
            1L,
            2L,
            2L,
            3L,
            5L,
            -1L,
            -7L,
            10L,
            64L,
            2147483647L,
            9007199254740993L,
            Long.MAX_VALUE,
            Long.MIN_VALUE,
            0.0,
            1.0,
            2.0,
            0.5,
            2.5,
            -2.5,
            0.1,
            5.5,
            1.0 / 3,
            1e15,
            1e-5,
            9007199254740992.0,
            0x1p63,
            1e308,
            Double.POSITIVE_INFINITY,
            Double.NEGATIVE_INFINITY,
            "",
            "a",
            "A",
            "a ",
            "ab",
            "aB",
            "b",
            "B ",
            "é",
            "É",
            "😀",
            "\uFFFD",
            "1",
            "2",
            "1.0",
            " 2 ",
            "2.5",
            "1e2",
            "10",
            "2x",
            "-.5e",
            "0x10",
            "9223372036854775808",
            "%",
            "a%",
            "_",
            "%b",
            "a*",
            "[a-c]*",
            "\\",
            "it's",
            "2024-02-29 23:30:00+02:00",
            1700000000L,
            new byte[0],
            new byte[] {'a'},
            new byte[] {'1'},
            new byte[] {'2', '.', '5'});

    private static final List<String> OF_T = List.of("id", "i", "r", "n", "s", "b", "c", "p", "g");
    private static final List<String> OF_U = List.of("k", "i", "s", "b");
    private static final List<String> OF_BAG = List.of("i", "s", "b");

    private static final List<String> VALUE_FORMS = List.of(
            "V + V",
            "V - V",
            "V * V",
            "V / V",
            "V % V",
            "(V + V)",
            "V || V",
            "(V || V)",
            "- V",
            "+ V",
            "~ V",
            "V & V",
            "V | V",
            "V << V",
            "V >> V",
            "(C)",
            "cast(V as integer)",
            "cast(V as real)",
            "cast(V as numeric(5, 2))",
            "cast(V as varchar(3))",
            "cast(V as blob)",
            "cast(V as unsigned big int)",
            "coalesce(V, V)",
            "ifnull(V, V)",
            "nullif(V, V)",
            "iif(C, V, V)",
            "case when C then V else V end",
            "case V when V then V end",
            "abs(V)",
            "round(V)",
            "round(V, 1)",
            "floor(V)",
            "ceil(V)",
            "sign(V)",
            "mod(V, V)",
            "length(V)",
            "lower(V)",
            "upper(V)",
            "typeof(V)",
            "hex(V)",
            "trim(V)",
            "ltrim(V, V)",
            "rtrim(V, V)",
            "substr(V, -1)",
            "substr(V, length(V), 2 - length(V))",
            "instr(V, V)",
            "replace(V, V, V)",
            "max(V, V)",
            "min(V, V, V)",
            "V collate nocase",
            "V collate binary",
            "V collate RTRIM",
            "date(V)",
            "datetime(V, 'unixepoch')",
            "strftime('%Y-%m %w %s', V, '+36 hours', 'start of month')");

    private static final List<String> CONDITION_FORMS = List.of(
            "V = V",
            "V = V",
            "V == V",
            "V <> V",
            "V != V",
            "V < V",
            "V <= V",
            "V > V",
            "V >= V",
            "V is V",
            "V is not V",
            "V is distinct from V",
            "V is null",
            "V not null",
            "V isnull",
            "V is true",
            "V is not false",
            "V between (V) and V",
            "V in (V, V, V)",
            "V not in (V, V)",
            "V in (V)",
            "V like V",
            "V not like V",
            "V like V escape '\\'",
            "V glob V",
            "V not glob V",
            "V",
            "not C",
            "C and C",
            "C or C",
            "(C or C)",
            "(V, V) < (V, V)",
            "V = V < V");

    private final Random random;
    private final List<@Nullable Object> binds = new ArrayList<>();
    private List<String> columns = OF_T;

    SqliteGenerator(long seed) {
        this.random = new Random(seed);
    }

    Query query() {
        binds.clear();
        String table = pick(List.of("t", "t", "t", "u", "bag"));
        columns = table.equals("t") ? OF_T : table.equals("u") ? OF_U : OF_BAG;
        String sql = switch (random.nextInt(12)) {
            case 0 -> fill("select count(*), count(V), sum(V), avg(V) from " + table + " where C", 2);
            case 1 -> fill("select F, count(*), sum(F), avg(V) filter (where C) from " + table + " group by 1", 1);
            case 2 -> fill("select F, min(F), max(V), count(distinct F) from " + table + " group by 1", 1);
            case 3 -> fill("select distinct F from " + table + " where C", 1);
            case 4 -> top();
            case 5, 6 -> joined();
            case 7 -> nested(table);
            default -> fill("select V, V from " + table + " where C", random.nextInt(4));
        };
        return Query.of(sql, binds.toArray());
    }

    /** The ids of the rows of t that a caller may read. */
    Query rule() {
        binds.clear();
        columns = OF_T.stream().map(column -> "t." + column).toList();
        String member = "u." + pick(OF_U);
        String condition = pick(List.of(
                "C",
                "F in (select " + member + " from u)",
                "F = L or F in (select " + member + " from u where u.k <> L)",
                "exists (select 1 from u where " + member + " = F)",
                "exists (select 1 from u where F = " + member + ")"));
        String sql = fill("select t.id from t where " + condition, 0);
        return Query.of(sql, binds.toArray());
    }

    List<Query> writes(int count) {
        return Stream.generate(this::write).limit(count).toList();
    }

    private Query write() {
        long id = random.nextInt(12);
        return switch (random.nextInt(10)) {
            case 0 -> Query.of("delete from t where id = ?", id);
            case 1 -> Query.of("update or replace t set id = ?, b = ? where id = ?", random.nextInt(12), value(), id);
            case 2 -> Query.of("update t set " + pick(OF_T.subList(1, 8)) + " = ? where id % 3 = ?", value(), id % 3);
            case 3, 4 ->
                Query.of(
                        "replace into u values (?, ?, ?, ?)",
                        pick(List.of("a", "A", "b", "1", "2", "a ")),
                        value(),
                        value(),
                        value());
            case 5 -> Query.of("insert into bag values (?, ?, ?)", id % 3, pick(List.of("a", "A", "1")), value());
            case 6 -> Query.of("delete from bag where rowid % 4 = ?", id);
            default ->
                Query.of(
                        "replace into t values (?, ?, ?, ?, ?, ?, ?, ?)",
                        id,
                        value(),
                        value(),
                        value(),
                        value(),
                        value(),
                        value(),
                        value());
        };
    }

    private String top() {
        columns = OF_T;
        String direction = pick(List.of("", " desc", " nulls last", " desc nulls first"));
        return fill(
                "select id, V from t where C order by F" + direction + ", id limit 3 offset " + random.nextInt(2), 1);
    }

    private String joined() {
        String equal = "t." + pick(OF_T) + " = u." + pick(OF_U);
        String mirrored = "u." + pick(OF_U) + " = t." + pick(OF_T);
        String on = random.nextBoolean() ? equal : mirrored;
        columns = OF_T.stream().map(column -> "t." + column).toList();
        String own = fill(pick(List.of("C", "F = L", "F in (L, L)", "1")), 1);
        return switch (random.nextInt(5)) {
            case 0 ->
                "select t.id from t where (" + own + ") and " + pick(List.of("", "not "))
                        + "exists (select 1 from u where " + on + ")";
            case 1 ->
                "select t.id from t where (" + own + ") and t." + pick(OF_T) + " in (select " + pick(OF_U) + " from u)";
            case 2 -> "select * from t join u using (" + pick(List.of("i", "s", "b")) + ") where " + own;
            default ->
                "select t.id, u.k, u.b from t " + pick(List.of("", "left ")) + "join u on " + on + " where " + own;
        };
    }

    private String nested(String table) {
        String inner = fill("with q as (select V as x, F as y from " + table + ") ", 1);
        columns = List.of("x", "y");
        return inner + fill("select V, y from q where C", 1);
    }

    /** In a form, V is a value, C a condition, F a column and L a literal. */
    private String fill(String form, int depth) {
        return Pattern.compile("\\b[VCFL]\\b")
                .matcher(form)
                .replaceAll(hole -> Matcher.quoteReplacement(
                        switch (hole.group()) {
                            case "C" ->
                                fill(
                                        pick(CONDITION_FORMS.subList(0, depth > 0 ? CONDITION_FORMS.size() : 9)),
                                        depth - 1);
                            case "F" -> pick(columns);
                            case "L" -> literal();
                            default ->
                                depth > 0 && random.nextInt(3) > 0
                                        ? fill(pick(VALUE_FORMS), depth - 1)
                                        : random.nextInt(5) < 3 ? pick(columns) : literal();
                        }));
    }

    private String literal() {
        Object value = value();
        if (random.nextInt(3) == 0) {
            binds.add(value);
            return "?";
        }
        if (random.nextInt(20) == 0) {
            return pick(List.of("true", "false", "0x1F", "-0xff"));
        }
        return value == null ? "null" : Literals.write(value).replace("Infinity", "9e999");
    }

    private @Nullable Object value() {
        return pick(VALUES);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
