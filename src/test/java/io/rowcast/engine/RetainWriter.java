package io.rowcast.engine;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Random statements on each {@link RetainTable}. Values come from small ranges, so that rows often tie and match. */
final class RetainWriter {
    private static final Map<String, String> VALUES = new TreeMap<>(Map.of(
            "ref", orNull("floor(random() * 14)"),
            "n", orNull("floor(random() * 10) - 2"),
            "word", anyOf("text", "'a', 'B', 'b', '', 'é', 'ｚ', '😀'"),
            "level", anyOf("level", "'low', 'mid', 'high'"),
            "price", orNull("floor(random() * 400) / 4"),
            "at", orNull("timestamptz '2025-03-30 00:00Z' + floor(random() * 12) * interval '20 minutes'"),
            "loose", anyOf("numeric", "1, 1.0, 1.00, 2.5, 2.50, 0, 0.0, -3, 'NaN'"),
            "ratio", anyOf("float8", "'0', '-0', '1', '2.5', 'NaN', '-Infinity'"),
            "span", anyOf("interval", "'1 day', '24 hours', '1 hour', '2 days'"),
            "body", anyOf("text", "'x', 'y', 'z', repeat('X', 2100), repeat('Y', 2101)")));
    private static final List<String> COLUMNS = List.copyOf(VALUES.keySet());

    private final Random random;

    RetainWriter(Random random) {
        this.random = random;
    }

    String fill() {
        return "select setseed(" + random.nextDouble() + ");" + onEach("%s", this::fill);
    }

    String write() {
        RetainTable table = random.nextInt(3) == 0 ? RetainTable.ITEM : table();
        String one = " where id = " + id(table);
        String some = random.nextBoolean() ? " where id % 4 = " + random.nextInt(4) : one;
        return switch (random.nextInt(16)) {
            case 0, 1 -> insert(table, "id % 3 = " + random.nextInt(3));
            case 2, 3 -> fill(table);
            case 4, 5, 6, 7 -> "update " + table + " set " + assignments() + some;
            case 8 -> "update " + table + " set " + assignments() + foremost(table);
            case 9 -> "delete from " + table + foremost(table);
            case 10 -> "delete from " + table + some;
            case 11 ->
                "update %1$s set id = %2$d%3$s and not exists (select from %1$s where id = %2$d)"
                        .formatted(table, id(table), one);
            case 12 ->
                "with gone as (delete from %1$s%2$s returning *) insert into %1$s select * from gone"
                        .formatted(table, some);
            case 13 -> "update %1$s set n = n + 1%2$s; update %1$s set n = n - 1%2$s".formatted(table, some);
            case 14 -> shareKeysForAWhile();
            default -> changeEqualRows();
        };
    }

    String truncate() {
        RetainTable table = table();
        return "truncate " + table + (random.nextInt(5) == 0 ? "" : ";" + fill(table));
    }

    /** Makes rows that {@code 12 / divisor} fails for. */
    String spoil() {
        RetainTable table = random.nextBoolean() ? RetainTable.ITEM : table();
        return "update " + table + " set divisor = 0 where id % 6 = " + random.nextInt(6);
    }

    static String mend() {
        return onEach("update %s set divisor = 5 where divisor = 0", RetainTable::toString);
    }

    private static String onEach(String statement, Function<RetainTable, String> argument) {
        return Arrays.stream(RetainTable.values())
                .map(argument)
                .map(statement::formatted)
                .collect(Collectors.joining(";"));
    }

    private String fill(RetainTable table) {
        return insert(table, "random() < 0.9");
    }

    private String insert(RetainTable table, String condition) {
        return """
                insert into %1$s (id, k, divisor, %2$s) select id, k, 1 + id %% 4, %3$s
                from generate_series(0, %4$d) id, cast(%5$d as int) k
                where %6$s and (id, k) not in (select id, k from %1$s)""".formatted(
                        table,
                        String.join(", ", COLUMNS),
                        String.join(", ", VALUES.values()),
                        table.ids - 1,
                        table == RetainTable.PART ? random.nextInt(2) : 0,
                        condition);
    }

    /** So many from one end of an order that a top-N runs out of the rows at hand. */
    private String foremost(RetainTable table) {
        return " where id in (select id from %s order by %s %s, id limit %d)"
                .formatted(
                        table,
                        random.nextInt(5) == 0 ? "id" : column(),
                        random.nextBoolean() ? "asc" : "desc",
                        table.ids * 2 / 5);
    }

    private String shareKeysForAWhile() {
        int id = id(RetainTable.SEAT);
        return switch (random.nextInt(4)) {
            case 0 -> "update seat set id = (id + 1) % 12";
            case 1 -> "update seat set id = 11 - id, " + assignments();
            case 2 ->
                ("update seat set id = %1$d, k = 1 where id = %2$d; update seat set %3$s where id = %1$d;"
                                + "delete from seat where id = %1$d and k = %4$d; update seat set k = 0 where k = 1")
                        .formatted(id, id(RetainTable.SEAT), assignments(), random.nextInt(2));
            default ->
                ("insert into seat select * from seat where id = %1$d;"
                                + "delete from seat where ctid = (select min(ctid) from seat where id = %1$d)")
                        .formatted(id);
        };
    }

    private String changeEqualRows() {
        String one = " where ctid = (select ctid from tag offset " + random.nextInt(8) + " limit 1)";
        return switch (random.nextInt(4)) {
            case 0 -> "delete from tag" + one;
            case 1 -> "update tag set " + assignments() + one;
            default ->
                "insert into tag select tag.* from tag, generate_series(1, 2)"
                        + one.replace("where ctid", "where tag.ctid");
        };
    }

    private String assignments() {
        return random.ints(1 + random.nextInt(4), 0, COLUMNS.size())
                .distinct()
                .mapToObj(COLUMNS::get)
                .map(column -> column + " = " + VALUES.get(column))
                .collect(Collectors.joining(", "));
    }

    private RetainTable table() {
        return RetainTable.values()[random.nextInt(RetainTable.values().length)];
    }

    private String column() {
        return COLUMNS.get(random.nextInt(COLUMNS.size()));
    }

    private int id(RetainTable table) {
        return random.nextInt(random.nextBoolean() ? table.ids : Math.min(table.ids, 12));
    }

    private static String orNull(String value) {
        return "case when random() < 0.88 then " + value + " end";
    }

    private static String anyOf(String type, String values) {
        return orNull(
                "(select v from unnest(array[%s]::%s[]) v order by random(), id limit 1)".formatted(values, type));
    }
}
