package io.rowcast.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Random joins, subqueries and conditions on the tables of {@code joined-schema.sql}. Each FROM item has columns a and b. */
final class JoinGenerator {

    /** Each LIMIT follows this, which orders by all the columns. */
    static final String WITHOUT_TIES = " order by 1 desc, 2 nulls first";

    private static final List<String> TABLES = List.of(
            "pair",
            "pair",
            "loose",
            "(select id as a, region_id as b from customer)",
            "(select customer_id as a, id as b from orders)");

    private final Random random;
    private int aliases;

    JoinGenerator(Random random) {
        this.random = random;
    }

    String next() {
        aliases = 0;
        return select(2, List.of());
    }

    private String select(int depth, List<String> outer) {
        List<String> names = new ArrayList<>();
        String from = from(depth, random.nextInt(depth + 2), names);
        String link = outer.isEmpty()
                ? "true"
                : column(names) + " = " + column(outer) + pick("", "", " and " + condition(outer));
        String where = " where " + link + pick("", " and " + condition(names));
        if (depth > 0 && random.nextInt(3) == 0) {
            where += " and "
                    + pick(
                            "exists",
                            "not exists",
                            "(" + column(names) + ", " + value(names) + ") " + pick("in", "in", "not in"))
                    + " (" + select(depth - 1, random.nextInt(4) == 0 ? List.of() : names) + ")";
        }
        String key = value(names);
        String list = "select " + pick("", "", "", "distinct ") + key + " as a, ";
        if (!outer.isEmpty() || random.nextInt(4) > 0) {
            String cut = outer.isEmpty() ? pick("", "", "", WITHOUT_TIES + " limit 4 offset 1") : "";
            return list + value(names) + " as b from " + from + where + cut;
        }
        return list + pick("min(", "max(", "count(distinct ") + column(names) + ") as b from " + from + where
                + " group by 1";
    }

    private String from(int depth, int joins, List<String> names) {
        if (joins == 0) {
            names.add("t" + aliases++);
            String alias = names.get(names.size() - 1);
            boolean nested = depth > 0 && random.nextInt(4) == 0;
            return (nested ? "(" + select(depth - 1, List.of()) + ")" : TABLES.get(random.nextInt(TABLES.size()))) + " "
                    + alias;
        }
        List<String> left = new ArrayList<>();
        List<String> right = new ArrayList<>();
        int onLeft = random.nextInt(joins);
        String joined = from(depth, onLeft, left)
                + pick(" join ", " left join ", " left join ", " right join ")
                + from(depth, joins - 1 - onLeft, right);
        names.addAll(left);
        names.addAll(right);
        return "(" + joined + " on " + column(left) + " = " + column(right) + pick("", " and " + condition(names))
                + ")";
    }

    private String condition(List<String> names) {
        String column = column(names);
        return pick(
                column + " = " + random.nextInt(4),
                column + " in (1, 2)",
                column + pick(" is null", " is not null"),
                column + " between 1 and " + value(names),
                "not " + column + " = any (array[]::int[])",
                value(names) + pick(" <> ", " = ", " is distinct from ") + value(names),
                "(" + column + " = 1 or " + column(names) + pick(" > 1", " is null") + ")");
    }

    private String value(List<String> names) {
        String column = column(names);
        return pick(column, column, column, column + " + 1", "coalesce(" + column + ", 2)", "1 + 1");
    }

    private String column(List<String> names) {
        return names.get(random.nextInt(names.size())) + pick(".a", ".b");
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
