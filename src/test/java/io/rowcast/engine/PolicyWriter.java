package io.rowcast.engine;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Random statements on the tables of a {@link PolicyGenerator}. Most of them move rows into or out of somebody's sight. */
final class PolicyWriter {
    private static final String PERSON = anyOf("'@ann', '@bob', '@cy', '@app', null");
    private static final String PROJECT = anyOf("0, 1, 2, 3, 4, 5, null");
    private static final String TENANT = anyOf("0, 1, 2, null");
    private static final String MOSTLY = anyOf("true, true, true, false, null");
    private static final Map<String, Map<String, String>> VALUES = Map.of(
            "docs",
            Map.of(
                    "owner",
                    PERSON,
                    "team",
                    anyOf("'red', 'blue', 'green', null"),
                    "tenant",
                    TENANT,
                    "project",
                    PROJECT,
                    "open",
                    anyOf("true, false, false, null"),
                    "n",
                    anyOf("0, 1, 2, 3, 4, 5, 6, null"),
                    "at",
                    "timestamptz '2025-01-01 00:00Z' + " + anyOf("0, 2, 3, 5, 7, null") + " * interval '20 min'",
                    "body",
                    anyOf("'A', 'z', repeat('X', 2100), repeat('Y', 2101)")),
            "projects",
            Map.of("lead", PERSON, "tenant", TENANT, "open", MOSTLY),
            "members",
            Map.of("person", anyOf("'@ann', '@bob', '@cy', '@app', 'red'"), "project", PROJECT, "active", MOSTLY));
    private static final Map<String, Integer> IDS = Map.of("docs", 40, "projects", 6, "members", 14);

    private final Random random;

    PolicyWriter(Random random) {
        this.random = random;
    }

    String fill() {
        return "select setseed(" + random.nextDouble() + ");"
                + PolicyGenerator.TABLES.stream().map(this::fill).collect(Collectors.joining(";"));
    }

    String write() {
        String table = List.of("docs", "docs", "members", "members", "projects").get(random.nextInt(5));
        return switch (random.nextInt(16)) {
            case 0, 1 -> update("docs", "owner = " + PERSON);
            case 2, 3 -> fill(table);
            case 4, 5 -> "delete from " + table + some(table);
            case 6 ->
                "update %1$s set mark = default, id = %2$d where id = %3$d and %2$d not in (select id from %1$s)"
                        .formatted(table, id(table), id(table));
            case 7 -> passThroughOtherHands();
            case 8 -> "delete from admins where random() < 0.6;" + fill("admins");
            case 9 -> "delete from notes where doc % 3 = " + random.nextInt(3) + ";" + fill("notes");
            case 10 -> "update notes set mark = default, owner = " + PERSON + " where doc % 3 = " + random.nextInt(3);
            default -> {
                List<String> columns = List.copyOf(new TreeMap<>(VALUES.get(table)).keySet());
                yield update(
                        table,
                        random.ints(1 + random.nextInt(3), 0, columns.size())
                                .distinct()
                                .mapToObj(columns::get)
                                .map(column ->
                                        column + " = " + VALUES.get(table).get(column))
                                .collect(Collectors.joining(", ")));
            }
        };
    }

    String truncate() {
        String table = PolicyGenerator.TABLES.get(random.nextInt(PolicyGenerator.TABLES.size()));
        return "truncate " + table + (random.nextInt(4) == 0 && !table.equals("docs") ? "" : ";" + fill(table));
    }

    /** Makes a few rows that fragile queries fail for. Most callers cannot see them. */
    String spoil() {
        return "update docs set mark = default, divisor = 0 where id % 14 = " + random.nextInt(14);
    }

    static String mend() {
        return "update docs set mark = default, divisor = 1 where divisor = 0";
    }

    /** Nobody may learn of the state in between. */
    private String passThroughOtherHands() {
        return random.nextBoolean()
                ? "update docs set mark = default, owner = %s where id %% 5 = %d;"
                        .formatted(PERSON, random.nextInt(5))
                        .repeat(2)
                : "insert into members values (99, '@ann', %d, true); %s; delete from members where id = 99"
                        .formatted(random.nextInt(6), update("docs", "n = n + 1"));
    }

    private String update(String table, String assignments) {
        return "update " + table + " set mark = default, " + assignments + some(table);
    }

    private String some(String table) {
        return random.nextBoolean() ? " where id % 5 = " + random.nextInt(5) : " where id = " + id(table);
    }

    private String fill(String table) {
        if (table.equals("admins")) {
            return "insert into admins select unnest(array['@ann', '@bob', '@cy']) order by random() limit 1"
                    + " on conflict do nothing";
        }
        if (table.equals("notes")) {
            return "insert into notes select floor(random() * 40), " + PERSON + " from generate_series(1, 5)";
        }
        Map<String, String> values = new TreeMap<>(VALUES.get(table));
        return "insert into %s (id, %s) select id, %s from generate_series(0, %d) id where random() < 0.8 on conflict do nothing"
                .formatted(
                        table,
                        String.join(", ", values.keySet()),
                        String.join(", ", values.values()),
                        IDS.get(table) - 1);
    }

    private int id(String table) {
        return random.nextInt(IDS.get(table));
    }

    private static String anyOf(String values) {
        int count = values.replaceAll("\\([^)]*\\)", "").split(",").length;
        return "(array[%s])[1 + floor(random() * %d)]".formatted(values, count);
    }
}
