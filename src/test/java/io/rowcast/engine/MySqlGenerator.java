package io.rowcast.engine;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Random queries and writes in MySQL's SQL, over values that its collations and conversions tell apart. */
final class MySqlGenerator {

    static final String SCHEMA = """
            create table Item (
              id int primary key, ownerId int, n int, small tinyint, u int unsigned, big bigint, bu bigint unsigned,
              price decimal(10,2), rate decimal(12,5), f float, d double, flag bit(1),
              name varchar(20), code char(4), exact varchar(20) collate utf8mb4_bin, uni text collate utf8mb4_unicode_ci,
              mood enum('sad','ok','Happy'), raw varbinary(4), day date, seen datetime(3), stamp timestamp null, clock time);
            create table owner (id int primary key, name varchar(20), tier smallint, credit decimal(8,2));
            create table tag (word varchar(20), n int)
            """;

    private static final List<String> TEXTS = List.of(
            "", " ", "a", "A", "á", "a ", "ab", "Ab", "b", "ß", "ss", "s", "æ", "10", "9", " 1.5x", "a%", "a\\b", "😀",
            "😁", "_", "ok", "happy", "a\t", "Ǆ", "한");
    private static final List<String> PATTERNS =
            List.of("a%", "%b", "_", "A_", "%s%", "a\\%", "%", "a", "__", "%\\\\%", "%😀%", "Á%", "a!%", "%_%_%", "");
    private static final List<String> INTEGERS = List.of("0", "1", "2", "3", "-1", "-7", "7", "10", "100");
    private static final List<String> DECIMALS = List.of("0", "1.5", "-2.25", "0.33", "10.00", "3", "99.99", "0.005");
    private static final List<String> DAYS = List.of("2024-01-31", "2024-02-29", "1999-12-31", "2024-02-01");
    private static final List<String> CLOCKS = List.of("00:00:00", "12:30:00", "23:59:59");
    private static final List<String> COMPARISONS = List.of("=", "=", "<>", "<", "<=", ">", ">=", "<=>", "!=");

    private final Random random;
    private final List<@Nullable Object> binds = new ArrayList<>();

    MySqlGenerator(long seed) {
        this.random = new Random(seed);
    }

    Query query() {
        binds.clear();
        String sql = switch (random.nextInt(12)) {
            case 0, 1, 2, 3 -> "select id, name from Item where " + condition(2);
            case 4, 5, 6 -> "select id, " + value(2) + " as x, " + value(1) + " as y from Item";
            case 7 -> "select " + aggregate() + " as x, " + aggregate() + " as y from Item where " + condition(0);
            case 8 ->
                "select " + key() + " as k, " + aggregate() + " as x, count(*) as c from Item group by 1"
                        + pick(
                                "",
                                " having c > 1",
                                " having sum(n) > 2",
                                " having avg(price) >= 1.5",
                                " order by c desc");
            case 9 ->
                "select id, name from Item where " + condition(0) + " order by " + key() + pick("", " desc") + ", id"
                        + pick(" limit 3", " limit 2, 3", " limit 4 offset 1");
            case 10 -> "select distinct " + key() + " as k from Item";
            default -> join();
        };
        return Query.of(sql, binds.toArray());
    }

    Query write() {
        int id = random.nextInt(14);
        return switch (random.nextInt(10)) {
            case 0 -> Query.of("delete from Item where id = ?", id);
            case 1 ->
                Query.of("update ignore Item set id = ?, name = ? where id = ?", random.nextInt(14), cell(TEXTS), id);
            case 2 ->
                Query.of("replace into owner values (?, ?, ?, ?)", id % 5, cell(TEXTS), cell(INTEGERS), cell(DECIMALS));
            case 3 ->
                random.nextInt(3) == 0
                        ? Query.of("delete from tag limit 1")
                        : Query.of("insert into tag values (?, ?)", cell(TEXTS), cell(INTEGERS));
            default ->
                Query.of(
                        "replace into Item values (?" + ", ?".repeat(21) + ")",
                        id,
                        cell(List.of(0, 1, 2, 3, 4)),
                        cell(INTEGERS),
                        cell(INTEGERS),
                        cell(List.of(0, 1, 5, 4294967295L)),
                        cell(List.of(0, -3, 7, 9007199254740993L, 1L << 40)),
                        cell(List.of(0, 2, "18446744073709551615")),
                        cell(DECIMALS),
                        cell(List.of("0.33333", "-1", "2.5", "1000.00001")),
                        cell(List.of(0.1, 1.5, -2, 0, 3)),
                        cell(List.of(0.1, 1.5, -2.5, 0, 1e3)),
                        cell(List.of(0, 1)),
                        cell(TEXTS),
                        cell(List.of("a", "A ", "", "b", "10")),
                        cell(TEXTS),
                        cell(TEXTS),
                        cell(List.of("sad", "ok", "Happy")),
                        cell(List.of(new byte[] {97}, new byte[] {97, 0}, new byte[] {-1}, new byte[0])),
                        random.nextInt(40) == 0 ? "0000-00-00" : cell(DAYS),
                        random.nextInt(40) == 0 ? "0000-00-00" : moment() + pick("", ".250"),
                        cell(List.of(moment())),
                        cell(CLOCKS));
        };
    }

    private String join() {
        return switch (random.nextInt(6)) {
            case 0 ->
                "select i.id, o.name from Item i " + pick("join", "left join") + " owner o on o.id = i.ownerId where "
                        + pick("o.tier > 0", "o.name = 'a'", "o.id is null", "i.n < o.credit");
            case 1 ->
                "select i.id, t.word from Item i join tag t on t.word = i.name"
                        + pick("", " and t.word = 'A'", " and t.n = i.n");
            case 2 ->
                "select o.name, count(*) as c, sum(i.price) as s from owner o join Item i on i.OWNERID = o.id group by o.id";
            case 3 ->
                "select id from Item where name " + pick("in", "not in") + " (select name from owner where tier <> 0)";
            case 4 ->
                "select id from owner o where " + pick("exists", "not exists") + " (select 1 from Item where "
                        + pick("price", "n", "d") + " = o.credit)";
            default ->
                "select * from (select id, " + value(1) + " as x, n from Item) q where "
                        + pick("n > 0", "x is not null", "x = x");
        };
    }

    private String aggregate() {
        return switch (random.nextInt(8)) {
            case 0, 1 -> "sum(" + number(1) + ")";
            case 2 ->
                pick("avg(%s)", "round(avg(%s), 2)", "avg(%s) * 100")
                        .formatted(pick("n", "price", "rate", "bu", "n * price"));
            case 3 -> pick("min(", "max(") + value(0).replace("flag", "n") + ")";
            case 4 -> "count(" + pick("", "distinct ") + value(0) + ")";
            case 5 ->
                pick("variance(", "stddev(", "var_samp(", "stddev_samp(", "avg(") + pick("n", "price", "d", "f") + ")";
            case 6 -> pick("sum(name)", "sum(distinct n)", "avg(distinct price)", "sum(price) / count(*)");
            default -> "sum(" + condition(0) + ")";
        };
    }

    /** No time is among them, since MySQL 9.6 can put each NULL time in a group of its own. */
    private String key() {
        return pick(
                "name",
                "exact",
                "uni",
                "code",
                "mood",
                "n",
                "price",
                "f",
                "d",
                "flag",
                "raw",
                "day",
                "seen",
                "stamp",
                "date(seen)",
                "bu",
                "lower(name)",
                "n > 0",
                "n / 3",
                "year(seen)",
                "n % 2");
    }

    private String value(int depth) {
        return switch (random.nextInt(8)) {
            case 0, 1, 2, 3 -> number(depth);
            case 4, 5 -> text(depth, textColumn());
            case 6 -> pick("day", "seen", "stamp", "clock", "raw", "flag", "date(seen)", "coalesce(seen, seen)");
            default -> "(" + condition(Math.max(0, depth - 1)) + ")";
        };
    }

    private String condition(int depth) {
        String column = textColumn();
        return switch (random.nextInt(depth == 0 ? 13 : 18)) {
            case 0, 1 -> number(depth) + " " + pick(COMPARISONS) + " " + number(0);
            case 2, 3 -> text(depth, column) + " " + pick(COMPARISONS) + " " + constant(pick(TEXTS));
            case 4, 5 ->
                text(depth, column)
                        + pick(" like ", " not like ")
                        + constant(pick(PATTERNS))
                        + pick("", "", " escape '!'", " escape ''");
            case 6 ->
                column + pick(" in (", " not in (") + constant(pick(TEXTS)) + ", " + constant(pick(TEXTS))
                        + pick(")", ")", ", null)");
            case 7 ->
                number(depth) + pick(" in (", " not in (") + numeral() + ", " + numeral() + ", " + number(0) + ")";
            case 8 ->
                random.nextBoolean()
                        ? number(depth) + pick(" between ", " not between ") + numeral() + " and " + numeral()
                        : column + " between " + constant(pick(TEXTS)) + " and " + constant(pick(TEXTS));
            case 9 -> pick("day", "seen", "stamp") + " " + pick(COMPARISONS) + " " + time();
            case 10 -> value(0) + pick(" is null", " is not null");
            case 11 ->
                pick(
                        "flag",
                        "flag = 1",
                        "flag = true",
                        "not flag",
                        "flag <> b'1'",
                        "n",
                        "small is true",
                        "price is not false",
                        "name = 10",
                        "n = '7'",
                        "price < '1.5'",
                        "name > n");
            case 12 ->
                pick(
                        "raw = 'a'",
                        "raw > x'61'",
                        "raw in (0xFF, 'a')",
                        "clock >= '12:30:00'",
                        "day in ('2024-01-31', '2024-02-01')",
                        "name = code",
                        "name collate utf8mb4_bin = 'a'",
                        "day between '2024-01-31' and '2024-02-01 12:00:00'",
                        "(n, name) > (1, 'a')",
                        "day < seen",
                        "stamp = seen");
            case 13 -> "not (" + condition(depth - 1) + ")";
            default ->
                condition(depth - 1) + pick(" and ", " or ", " xor ", " && ", " and ", " || ") + condition(depth - 1);
        };
    }

    private String number(int depth) {
        return switch (random.nextInt(depth == 0 ? 4 : 13)) {
            case 0, 1, 2 -> pick("n", "n", "small", "u", "big", "bu", "price", "price", "rate", "f", "d");
            case 3 -> numeral();
            case 4, 5, 6, 7 ->
                "(" + number(depth - 1) + pick(" + ", " - ", " * ", " / ", " / ", " % ", " div ", " mod ")
                        + number(depth - 1) + ")";
            case 8 ->
                pick(
                                "abs(%s)",
                                "-(%s)",
                                "floor(%s)",
                                "ceil(%s)",
                                "round(%s)",
                                "round(%s, 1)",
                                "truncate(%s, 1)",
                                "sign(%s)")
                        .formatted(number(depth - 1));
            case 9 ->
                pick("coalesce(", "ifnull(", "nullif(", "greatest(", "least(") + number(depth - 1) + ", " + number(0)
                        + ")";
            case 10 -> "case when " + condition(0) + " then " + number(depth - 1) + " else " + number(0) + " end";
            case 11 ->
                "cast(" + number(depth - 1) + " as " + pick("signed", "unsigned", "decimal(5,1)", "double") + ")";
            default ->
                pick(
                        "char_length(name)",
                        "length(exact)",
                        "year(day)",
                        "month(seen)",
                        "hour(stamp)",
                        "extract(day from seen)",
                        "datediff(day, seen)",
                        "quarter(day)",
                        "minute(clock)",
                        "name + 1");
        };
    }

    private String text(int depth, String column) {
        return switch (random.nextInt(depth == 0 ? 1 : 9)) {
            case 0, 1, 2 -> column;
            case 3, 4 -> pick("lower(", "upper(", "trim(", "rtrim(", "ltrim(") + text(depth - 1, column) + ")";
            case 5 -> "concat(" + text(depth - 1, column) + ", " + pick("'a'", "n", "price", column) + ")";
            case 6 ->
                pick(
                                "substring(%s, 2)",
                                "substr(%s, -1, 1)",
                                "left(%s, 1)",
                                "right(%s, n)",
                                "substring(%s from n for 2)",
                                "replace(%s, 'a', 'ss')")
                        .formatted(text(depth - 1, column));
            case 7 -> "coalesce(" + column + ", " + constant(pick(TEXTS)) + ")";
            default -> "if(" + condition(0) + ", " + column + ", 'b')";
        };
    }

    private String textColumn() {
        return pick("name", "name", "Name", "code", "exact", "uni", "mood");
    }

    private String numeral() {
        String integer = pick(INTEGERS);
        String decimal = pick(DECIMALS);
        return switch (random.nextInt(8)) {
            case 0 -> bind(Long.valueOf(integer));
            case 1 -> bind(new BigDecimal(decimal));
            case 2, 3 -> decimal;
            case 4 -> decimal + "e0";
            default -> integer;
        };
    }

    private String time() {
        return switch (random.nextInt(6)) {
            case 0 -> bind(LocalDate.parse(pick(DAYS)));
            case 1 -> bind(LocalDateTime.parse(moment().replace(' ', 'T')));
            case 2 -> "timestamp '" + moment() + ".25'";
            case 3 -> "date '" + pick(DAYS) + "'";
            default -> constant(random.nextBoolean() ? pick(DAYS) : moment());
        };
    }

    private String moment() {
        return pick(DAYS) + " " + pick(CLOCKS);
    }

    private String constant(String text) {
        return random.nextInt(3) == 0 ? bind(text) : "'" + text.replace("\\", "\\\\") + "'";
    }

    private String bind(Object value) {
        binds.add(value);
        return "?";
    }

    private @Nullable Object cell(List<?> values) {
        return random.nextInt(8) == 0 ? null : pick(values);
    }

    private String pick(String... choices) {
        return pick(List.of(choices));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
