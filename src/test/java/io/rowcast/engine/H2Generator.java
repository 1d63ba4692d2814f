package io.rowcast.engine;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Random rows, expressions and queries for H2. */
final class H2Generator {

    static final String SCHEMA = """
            create table item (id int primary key, ty tinyint, sm smallint, i int, big bigint, n numeric(10, 2),
              m decimal(6, 3), r real, d float(53), df decfloat(12), s varchar(20), t varchar(20), c char(3), lob clob,
              b boolean, e enum('sad', 'OK', 'happy'), u uuid, bin varbinary(4), dt date, tm time(6), ts timestamp(6),
              tz timestamp(6) with time zone, tags varchar(5) array, doc json, span interval day, kind int);
            create table kind (kind int primary key, label varchar(20), weight numeric(5, 1));
            create table log (i int, s varchar(20));
            create index on item (c); create index on item (i); create index on item (s); create index on item (r);
            create index on item (e); create index on item (tz); create index on item (n); create index on item (dt)
            """;

    private static final String[] TEXTS = {
        "''",
        "'a'",
        "'A'",
        "'a '",
        "' ab'",
        "'ab'",
        "'b%'",
        "'a_c'",
        "'a\\'",
        "'é'",
        "'ß'",
        "'İ'",
        "'\uFFFD'",
        "'😀'",
        "'10'"
    };
    private static final String[] PATTERNS = {
        "'a%'",
        "'%b'",
        "'_'",
        "'__'",
        "'%'",
        "'a'",
        "'A_'",
        "'%a%'",
        "'a\\_c'",
        "'b\\%'",
        "'a\\'",
        "'b!%' escape '!'",
        "'a\\' escape ''",
        "'É'",
        "'%_ %'",
        "'😀%'"
    };
    private static final String[] LOCAL_TIMES = {
        "2024-03-31 02:30:00",
        "2024-10-27 02:30:00",
        "2024-10-27 00:30:00",
        "2024-01-31 00:00:00",
        "2024-02-29 23:59:59.999999",
        "1969-12-31 23:59:30.5",
        "2024-03-31 00:59:00"
    };
    private static final String[] UUIDS = {
        "80000000-0000-0000-0000-000000000001", "70000000-0000-0000-8000-000000000000"
    };
    private static final String[] COMPARISONS = {
        "=", "<>", "<", "<=", ">", ">=", "is distinct from", "is not distinct from"
    };

    private final Random random;
    private final List<@Nullable Object> binds = new ArrayList<>();
    private boolean mayBind;

    private final String smallest;

    H2Generator(long seed, String mode) {
        this.smallest = mode.equals("PostgreSQL") ? "smallint" : "tinyint";
        this.random = new Random(seed * 7919 + 13);
    }

    String schema() {
        return SCHEMA.replace("tinyint", smallest);
    }

    List<Query> writes(int count) {
        List<Query> writes = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int id = random.nextInt(14);
            writes.add(Query.of(
                    switch (random.nextInt(10)) {
                        case 0 -> "delete from item where id = " + id;
                        case 1 ->
                            "merge into kind values (%d, %s, %s)"
                                    .formatted(id % 4, cell(TEXTS), cell("1.5", "2", "-0.1"));
                        case 2 ->
                            pick(
                                    "delete from kind where kind = " + id % 4,
                                    "delete from log where i = " + id % 3 + " limit 1");
                        case 3 -> "insert into log values (%s, %s)".formatted(cell("0", "1", "2"), cell("'a'", "'A'"));
                        default -> "merge into item values (" + id + ", " + row() + ")";
                    }));
        }
        return writes;
    }

    String row() {
        return String.join(
                ", ",
                cell("0", "1", "127", "-128", "7"),
                cell("0", "2", "-7", "32767"),
                cell("0", "1", "3", "-7", "10", "2147483647", "-2147483648", "16777217"),
                cell("0", "2", "-3", "9223372036854775807", "9007199254740993"),
                cell("0", "1", "0.1", "-2.5", "12345678.95", "3"),
                cell("0", "1", "0.125", "-999.995", "2.5"),
                cell("0", "0.1", "1", "-2.5", "16777216"),
                cell("0", "0.1", "0.2", "1", "-2.5", "1e16", "9007199254740992", "1e-5"),
                cell("0", "100", "0.1", "-2.50"),
                cell(TEXTS),
                cell(TEXTS),
                cell("'a'", "'A'", "'ab'", "''", "'é'"),
                cell(TEXTS),
                cell("true", "false"),
                cell("'sad'", "'OK'", "'happy'"),
                cell("'" + pick(UUIDS) + "'"),
                cell("X''", "X'7f'", "X'80'", "X'7f00'"),
                cell("'" + pick(LOCAL_TIMES).substring(0, 10) + "'"),
                cell("'" + pick(LOCAL_TIMES).substring(11) + "'"),
                cell("'" + pick(LOCAL_TIMES) + "'"),
                cell("'" + pick(LOCAL_TIMES) + pick("+00", "+02", "-05:30") + "'"),
                cell("array[]", "array['a, b', null]", "array['\"', 'null']"),
                cell("json '{\"a\": 1.50}'", "json '\"é\"'"),
                cell("interval '3' day"),
                cell("0", "1", "2", "3"));
    }

    /** One value of each row. */
    Query value() {
        start(true);
        return finish("select " + any(3) + " from item");
    }

    Query query() {
        start(false);
        String key =
                pick("kind", "s", "c", "e", "b", "n", "d", "dt", "tz", "u", "bin", "lower(s)", "kind % 2", "year(ts)");
        String sort = pick("i", "s", "c", "n", "d", "e", "u", "ts", "bin", "b") + pick("", " desc", " nulls last");
        return finish(
                switch (random.nextInt(12)) {
                    case 0 -> "select * from item where " + filter();
                    case 1, 2 -> "select id, " + any(2) + " from item where " + filter();
                    case 3 -> "select " + aggregate() + ", " + aggregate() + " from item where " + filter();
                    case 4, 5 ->
                        "select " + key + ", " + aggregate() + " from item group by " + key
                                + pick("", " having count(*) > 1");
                    case 6 ->
                        "select id, s from item where " + filter() + " order by " + sort + ", id "
                                + pick("limit 3", "offset 1 rows fetch first " + 2 + " rows only");
                    case 7 ->
                        "select id, label, weight * m from item " + pick("join", "left join")
                                + " kind k on k.kind = item.kind where " + filter();
                    case 8 -> "select distinct " + key + " from item where " + filter();
                    case 9 -> "select v, id from (select id, " + number(2) + " as v from item) q where v > 1";
                    case 10 ->
                        pick(
                                "select * from log where s = 'a'",
                                "select i, count(*) from log group by i",
                                "select * from log join item using (i)",
                                "select id from item where " + pick("", "not ")
                                        + "exists (select 1 from log where log.s = item.s)",
                                "select id from item where c in (select s from log)",
                                "select id from item where i " + pick("", "not ") + "in (select i from log)");
                    default -> "select id from item where " + filter();
                });
    }

    /** A TUMBLE or a HOP. */
    String windows() {
        String time = pick("ts", "tz", "tz", "dt");
        String zone = pick("", ", 'Europe/Berlin'", ", 'Asia/Kolkata'", ", 'Antarctica/Troll'");
        return random.nextBoolean()
                ? "tumble(item, %s, interval %s%s)"
                        .formatted(time, pick("'1' hour", "'2' hour", "'1' day", "'3' month"), zone)
                : "hop(item, %s, %s%s)"
                        .formatted(
                                time,
                                pick(
                                        "interval '20' minute, interval '50' minute",
                                        "interval '1' day, interval '2' day"),
                                zone);
    }

    private void start(boolean withBinds) {
        binds.clear();
        mayBind = withBinds;
    }

    private Query finish(String sql) {
        return Query.of(sql, binds.toArray());
    }

    private String filter() {
        mayBind = true;
        return condition(2);
    }

    private String aggregate() {
        String number = pick(
                "ty",
                "i",
                "big",
                "n",
                "m",
                "r",
                "d",
                "df",
                "n * m",
                "coalesce(n, 0)",
                "cast(sm as float(53))",
                "m / 3");
        return switch (random.nextInt(8)) {
            case 0 -> pick("count(*)", "count(tags)", "count(distinct " + pick("s", "c", "n", "e") + ")");
            case 1, 2 -> "sum(" + number + ")" + pick("", "", " filter (where b)");
            case 3, 4 -> "avg(" + number + ")";
            case 5 -> pick("var_pop(", "stddev_samp(") + pick("sm", "m", "ty") + ")";
            case 6 ->
                pick("sum(distinct n)", "avg(distinct i)", "sum(m) / count(*)", "every(b)", "bool_or(b)", "avg(m) / 2");
            default -> pick("min(", "max(") + pick("i", "n", "d", "s", "c", "e", "u", "ts", "tz", "b") + ")";
        };
    }

    private String any(int depth) {
        return switch (random.nextInt(7)) {
            case 0, 1, 2 -> number(depth);
            case 3 -> text(depth);
            case 4 -> time(depth);
            default -> condition(depth);
        };
    }

    private String number(int depth) {
        int deeper = depth - 1;
        return switch (random.nextInt(depth == 0 ? 3 : 13)) {
            case 0, 1 -> pick("ty", "sm", "i", "big", "n", "m", "n", "r", "d", "df");
            case 2 -> pick("0", "1", "2", "(-3)", "0.1", "2.50", "0.05", "1e2", "3000000000", "100.0");
            case 3, 4, 5, 6 ->
                "(" + number(deeper) + " " + pick("+", "-", "*", "/", "/", "%") + " " + number(deeper) + ")";
            case 7 ->
                pick("abs(", "-(", "sign(", "floor(", "ceiling(", "round(", "trunc(", "sqrt(", "power(2, ")
                        + number(deeper) + ")";
            case 8 ->
                "cast(" + number(deeper) + " as "
                        + pick(
                                smallest,
                                "int",
                                "bigint",
                                "numeric(8, 1)",
                                "numeric",
                                "real",
                                "float(53)",
                                "decfloat(3)")
                        + ")";
            case 9 ->
                pick("coalesce(", "nullif(", "greatest(", "least(") + number(deeper) + ", " + number(deeper) + ")";
            case 10 ->
                "case when " + condition(deeper) + " then " + number(deeper)
                        + pick(" end", " else " + pick("n", "i", "0.5") + " end");
            case 11 -> pick("round(", "trunc(") + number(deeper) + ", " + pick("0", "1", "4") + ")";
            default ->
                switch (random.nextInt(4)) {
                    case 0 -> pick("length(", "character_length(") + text(deeper) + ")";
                    case 1 ->
                        random.nextBoolean()
                                ? pick("locate('a', ", "position('b' in ", "locate('', ") + text(deeper) + ")"
                                : pick("locate('a', ", "locate('', ", "locate('ab', ")
                                        + text(deeper)
                                        + pick(", 2)", ", -1)", ", -2)", ", sm)");
                    case 2 ->
                        "datediff(" + pick("year", "month", "day", "hour", "second") + ", ts, "
                                + pick("dt", "timestamp '2024-03-01 10:30:00'") + ")";
                    default ->
                        "extract("
                                + pick(
                                        "year",
                                        "quarter",
                                        "month",
                                        "day",
                                        "hour",
                                        "second",
                                        "nanosecond",
                                        "iso_day_of_week")
                                + " from " + pick(time(deeper), "ts", "tm") + ")";
                };
        };
    }

    private String text(int depth) {
        int deeper = depth - 1;
        return switch (random.nextInt(depth == 0 ? 3 : 11)) {
            case 0, 1 -> pick("s", "t", "s", "t", "c", "lob");
            case 2 -> pick(TEXTS);
            case 3 ->
                pick("lower(", "upper(", "trim(", "ltrim(", "trim(trailing 'b' from ", "trim(both 'a' from ")
                        + text(deeper) + ")";
            case 4 -> "(" + text(deeper) + " || " + pick("s", "c", "'x'", "i", "n", "e", "b", "dt") + ")";
            case 5 -> "concat(" + text(deeper) + ", " + pick("t", "null", "u", "d", "ts") + ")";
            case 6 -> "substring(" + text(deeper) + pick(", 2", ", 0, 2", ", -2, 1", " from 1 for 1", ", ty, sm") + ")";
            case 7 -> pick("left(", "right(") + text(deeper) + pick(", 1)", ", sm)");
            case 8 -> "replace(" + text(deeper) + pick(", 'a', 'xx')", ", '', 'x')", ", t, s)");
            case 9 -> "cast(" + pick("s", "c", "i", "m", "r", "e", "tm") + pick(" as varchar)", " as varchar(2))");
            default -> "coalesce(" + text(deeper) + ", " + text(deeper) + ")";
        };
    }

    private String time(int depth) {
        int deeper = depth - 1;
        return switch (random.nextInt(depth == 0 ? 3 : 7)) {
            case 0, 1 -> pick("dt", "ts", "ts", "tz");
            case 2 ->
                pick(
                        "date '2024-01-31'",
                        "timestamp '" + pick(LOCAL_TIMES) + "'",
                        "timestamp with time zone '2024-10-27 01:30:00+01'");
            case 3 -> "cast(" + time(deeper) + pick(" as date)", " as timestamp)", " as timestamp with time zone)");
            case 4 -> "date_trunc(" + pick("year", "month", "'day'", "hour") + ", " + time(deeper) + ")";
            case 5 ->
                "dateadd(" + pick("year", "month", "day", "minute") + pick(", 1, ", ", ty, ") + time(deeper) + ")";
            default -> "coalesce(" + time(deeper) + ", " + time(deeper) + ")";
        };
    }

    private String condition(int depth) {
        int deeper = Math.max(0, depth - 1);
        String comparison = " " + pick(COMPARISONS) + " ";
        return "("
                + switch (random.nextInt(depth == 0 ? 9 : 12)) {
                    case 0, 1 -> number(deeper) + comparison + number(deeper);
                    case 2 -> text(deeper) + comparison + text(deeper);
                    case 3 -> time(deeper) + comparison + time(deeper);
                    case 4 ->
                        text(deeper)
                                + pick(" like ", " not like ", " ilike ")
                                + pick(pick(PATTERNS), pick(PATTERNS), "t", "t escape ''");
                    case 5, 6 -> against(comparison);
                    case 7 -> list();
                    case 8 ->
                        pick("b", "b is not true", "tags is null", "doc is not null", "e is null", "n between 0 and 1");
                    case 9 -> "not " + condition(deeper);
                    default -> condition(deeper) + pick(" and ", " or ") + condition(deeper);
                }
                + ")";
    }

    /** A column against a string, or a bind of the class that an entity would have. */
    private String against(String comparison) {
        String local = pick(LOCAL_TIMES);
        LocalDateTime time = LocalDateTime.parse(local.replace(' ', 'T'));
        List<Object> sample = pick(List.of(
                List.of("i", "'10'", 10),
                List.of("big", "'2'", 2L),
                List.of("n", "'0.10'", new BigDecimal("0.1")),
                List.of("r", "'0.1'", 0.1f),
                List.of("d", "'0.1'", 0.1),
                List.of("n", "'3'", 0.1),
                List.of("c", "'a'", "a "),
                List.of("s", "'a'", "😀"),
                List.of("b", "true", true),
                List.of("e", "'ok'", "happy"),
                List.of("u", "'" + UUIDS[1] + "'", UUID.fromString(UUIDS[0])),
                List.of("bin", "bin", new byte[] {0x7f}),
                List.of("dt", "'" + local.substring(0, 10) + "'", time.toLocalDate()),
                List.of("tm", "'" + local.substring(11) + "'", time.toLocalTime()),
                List.of("ts", "'" + local + "'", time),
                List.of("tz", "'" + local + "'", time.atOffset(ZoneOffset.ofHours(2)))));
        return sample.get(0) + comparison + (mayBind && random.nextBoolean() ? bind(sample.get(2)) : sample.get(1));
    }

    private String list() {
        if (mayBind && random.nextInt(3) == 0) {
            return switch (random.nextInt(6)) {
                case 0 -> "i = any(" + bind(new Integer[] {1, 3, null}) + ")";
                case 1 -> "s <> all(" + bind(new String[] {"a", "\"", "é"}) + ")";
                case 2 -> "e in (" + bind("OK") + ", " + bind("sad") + ")";
                case 3 -> "c in (" + bind("a") + ", " + bind("ab ") + ")";
                case 4 -> "n * cast(" + bind(new BigDecimal("1.5")) + " as numeric(4, 2)) > " + bind(1);
                default -> bind(null) + " is null or s like " + bind("a%") + " escape ''";
            };
        }
        return pick("", "not ")
                + pick(
                        "i in (1, 3, 10)",
                        "ty in (1, 3000000000, null)",
                        "n in (1, 0.1)",
                        "r in (0.1, 0.2)",
                        "d in (1, 0.1)",
                        "s in ('a', 'é')",
                        "c in ('a', 'ab ')",
                        "c in ('a')",
                        "c in ('a  ', 'ab ')",
                        "s in (t, 'a', c)",
                        "e in ('sad', 'ok')",
                        "dt in (date '2024-01-31', date '2024-03-31')",
                        "(i, s) in ((1, 'a'), (3, 'A'))");
    }

    private String bind(@Nullable Object value) {
        binds.add(value);
        return "?";
    }

    private String cell(String... values) {
        return random.nextInt(7) == 0 ? "null" : pick(values);
    }

    private String pick(String... choices) {
        return pick(List.of(choices));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
