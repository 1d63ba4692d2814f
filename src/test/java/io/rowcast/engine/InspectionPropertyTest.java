package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.RowcastException;
import io.rowcast.internal.read.ReadStatements;
import io.rowcast.internal.read.RereadPlan;
import io.rowcast.internal.read.RereadPlan.Trigger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** On random joins and writes, a key never repeats, and an answer never changes unless a trigger's result does. */
class InspectionPropertyTest {

    private static final List<String> TABLES = List.of("a", "b", "c");
    private static final List<String> COLUMNS = List.of("id", "id", "x", "y", "z");
    private static final List<String> JOINS =
            List.of(",", "join", "join", "left join", "left join", "left join", "right join", "full join");
    private static final List<String> VIEWS = List.of("v", "w", "b0", "swapped", "plain", "ranked", "firsts");
    private static final String DDL = """
            create table a (id int primary key, x int, y int, z int,
                day date generated always as (date '2000-01-01' + z) stored);
            create table b (id int primary key, x int, y int, z int) partition by hash (id);
            create table b0 partition of b for values with (modulus 2, remainder 0);
            create table b1 partition of b for values with (modulus 2, remainder 1);
            create table c (like a including all);
            create view v as select a.id, a.x, b.y, b.z from a left join b on b.id = a.x and b.y > 0 where a.y <> 1;
            create view swapped as select id, y as x, x as y, z from v;
            create view plain as select id, z as x, x as y, y as z from c;
            create view plain_days as select id, y as x, x as y, day from c;
            create view ranked as select id, x, y, count(*) over ()::int as z from c;
            create view firsts as select * from c order by x, id limit 2;
            create view w as select x as id, count(*)::int as x, max(y) as y, 1 as z from c where z < 2 group by x
            """;

    private final Random random = new Random(3);
    private int aliases;

    @Test
    void keysAreUniqueAndTriggersSound() throws SQLException {
        follow(
                Stream.generate(this::query)
                        .limit(120L * Integer.getInteger("rowcast.seeds", 1))
                        .toList(),
                12);
    }

    /** A random query seldom has rows that turn on one wrong rule, so the small ones are all tried, for longer. */
    @Test
    void soAreThoseOfEverySmallJoin() throws SQLException {
        List<String> queries = new ArrayList<>();
        for (String condition : List.of("x is null", "y is null", "z is null", "x > 1", "y > 1", "z > 1")) {
            VIEWS.forEach(view -> queries.add("select * from " + view + " where " + condition));
        }
        for (String join : List.of("join", "left join", "right join", "full join")) {
            for (String right : List.of("b", "(b join c on c.id = b.x)", "(c left join b on b.id = c.x)")) {
                for (String rest : List.of("where b.y is null", "where a.y is null", "and a.y = 1", "and b.y = 1")) {
                    queries.add("select a.id from a %s %s on b.z = a.x %s".formatted(join, right, rest));
                }
            }
            queries.add("select 1 from a cross join b %s c on c.id = a.x and b.id = a.y".formatted(join));
        }
        follow(queries, 30);
    }

    @Test
    void soAreThoseOfWindows() throws SQLException {
        List<String> queries = new ArrayList<>();
        for (String input :
                List.of("a", "'c'", "plain_days", "(select a.id, a.x, b.y, day from a join b on b.x = a.y)")) {
            String windows = "hop(%s, 'day', '2 days', '3 days') t".formatted(input);
            queries.add("select max(x) from %s where y > 0 group by window_start".formatted(windows));
            queries.add("select t.window_end from %s where x is null order by id limit 3".formatted(windows));
            for (String join : List.of("join", "left join", "right join", "full join")) {
                queries.add("select t.x from %s %s b on b.id = t.x where t.y is null".formatted(windows, join));
                queries.add("select b.x from b %s %s on t.id = b.x and t.y > 0".formatted(join, windows));
                queries.add("select max(t.x) from b %s %s on t.y = b.y group by window_end".formatted(join, windows));
                queries.add(
                        "select 1 from %s %s tumble(a, day, '2 days') using (window_start)".formatted(windows, join));
            }
        }
        follow(queries, 10);
    }

    private void follow(List<String> queries, int writes) throws SQLException {
        int changed = 0;
        int spared = 0;
        int keyed = 0;
        try (InspectedShop shop = new InspectedShop(DDL)) {
            for (int i = 0; i < 40; i++) {
                shop.execute(write(pick(TABLES)));
            }
            for (String sql : queries) {
                RereadPlan plan = inspect(shop, sql);
                keyed += plan.key() == null ? 0 : 1;
                List<String> answer = answer(shop, plan);
                List<Object> watched = watched(shop, plan);
                for (int i = 0; i < writes; i++) {
                    String table = pick(
                            TABLES.stream().filter(name -> isRead(name, sql)).toList());
                    String write = write(table);
                    shop.execute(write);
                    List<String> newAnswer = answer(shop, plan);
                    List<Object> newWatched = watched(shop, plan);
                    List<Trigger> own = plan.triggers().stream()
                            .filter(trigger -> trigger.table().name().name().equals(table))
                            .toList();
                    boolean fired = !newWatched.equals(watched) || own.stream().anyMatch(t -> t.sql() == null);
                    if (!newAnswer.equals(answer)) {
                        changed++;
                        assertThat(fired)
                                .as("%s%nafter %s%nwith %s", sql, write, own)
                                .isTrue();
                    }
                    spared += fired || own.isEmpty() ? 0 : 1;
                    answer = newAnswer;
                    watched = newWatched;
                }
            }
        }
        assertThat(List.of(changed, spared, keyed)).allMatch(count -> count > 50);
    }

    /** Judged from the text, and not from the plan that is being tested. */
    private static boolean isRead(String table, String sql) {
        String names = table.equals("c") ? "c|w|plain|plain_days|ranked|firsts" : table + "0?|v|swapped";
        return Pattern.compile("\\b(" + names + ")\\b").matcher(sql).find();
    }

    private static RereadPlan inspect(InspectedShop shop, String sql) throws SQLException {
        try {
            RereadPlan plan = shop.inspect(sql);
            SubscriptionEngine engine = new SubscriptionEngine(shop.catalog());
            for (Trigger trigger : plan.triggers()) {
                if (trigger.sql() != null) {
                    engine.register(
                            "trigger", Query.of(trigger.sql(), trigger.binds().toArray()));
                }
            }
            return plan;
        } catch (RowcastException e) {
            throw new AssertionError(sql, e);
        }
    }

    private static List<String> answer(InspectedShop shop, RereadPlan plan) throws SQLException {
        List<List<@Nullable String>> rows = shop.rows(plan.statement());
        List<Integer> key = plan.key();
        if (key != null) {
            assertThat(rows.stream().map(row -> key.stream().map(row::get).toList()))
                    .as("key %s of %s", key, plan.statement())
                    .doesNotHaveDuplicates();
        }
        return rows.stream().map(Object::toString).sorted().toList();
    }

    private static List<Object> watched(InspectedShop shop, RereadPlan plan) throws SQLException {
        Catalog catalog = shop.catalog();
        ReadStatements statements = new ReadStatements(catalog.dialect(), catalog.analyzer(), catalog.values());
        List<Object> results = new ArrayList<>();
        for (Trigger trigger : plan.triggers()) {
            if (trigger.sql() != null) {
                results.add(
                        shop.rows(statements.rows(trigger.sql(), trigger.binds().toArray())).stream()
                                .map(Object::toString)
                                .sorted()
                                .toList());
            }
        }
        return results;
    }

    private String write(String table) {
        int id = random.nextInt(4);
        return switch (random.nextInt(6)) {
            case 0 -> "delete from " + table + " where id = " + id;
            case 1, 2 ->
                "insert into %s values (%d, %s, %s, %s) on conflict do nothing"
                        .formatted(table, id, value(), value(), value());
            default ->
                "update %s set %s = %s where id = %d".formatted(table, pick(List.of("x", "y", "z")), value(), id);
        };
    }

    private String value() {
        return random.nextInt(6) == 0 ? "null" : String.valueOf(random.nextInt(4));
    }

    private String query() {
        List<String> visible = new ArrayList<>();
        String from = from(visible, 1);
        String column = column(visible);
        return switch (random.nextInt(9)) {
            case 0 -> "select *" + from;
            case 1 -> "select count(*), sum(" + column + ")" + from;
            case 2 -> "select count(*)" + from + " group by " + column;
            case 3 -> "select distinct " + column + from;
            case 4 -> "select " + pick(visible) + "::text" + from;
            case 5 -> "select " + column + ", rank() over (order by " + column(visible) + ")" + from;
            case 6 -> "select " + column + from + " except select x from " + pick(TABLES) + " where y = 1";
            default -> "select " + column + from;
        };
    }

    private String from(List<String> visible, int depth) {
        StringBuilder from = new StringBuilder(" from ");
        List<String> chain = new ArrayList<>();
        for (int count = 1 + random.nextInt(depth == 0 ? 2 : 3); count > 0; count--) {
            String alias = "t" + aliases++;
            String join = chain.isEmpty() ? "" : pick(JOINS);
            boolean lateral = !join.isEmpty() && !join.startsWith("right") && !join.startsWith("full");
            List<String> added = new ArrayList<>(List.of(alias));
            String item = source(depth, lateral ? chain : List.of()) + " " + alias;
            if (random.nextInt(4) == 0) {
                item = joinInParentheses(added);
            }
            from.append(" %s %s".formatted(join, item));
            if (join.endsWith("join") && chain.size() + added.size() == 2 && random.nextInt(5) == 0) {
                from.append(" using (").append(pick(COLUMNS)).append(')');
                chain.add(alias);
            } else if (join.endsWith("join")) {
                from.append(" on %s = %s".formatted(column(added), column(chain)));
                chain.addAll(added);
                from.append(random.nextBoolean() ? " and (" + condition(chain, 0) + ")" : "");
            } else {
                chain = added;
            }
            visible.addAll(added);
        }
        for (int i = random.nextInt(3), first = i; i > 0; i--) {
            from.append(i == first ? " where " : " and ").append(condition(visible, depth));
        }
        return from.toString();
    }

    /** Takes the alias of the first member, and adds that of the second. */
    private String joinInParentheses(List<String> members) {
        String first = members.get(0);
        String second = "t" + aliases++;
        members.add(second);
        return "(%s %s %s %s %s on %s = %s and (%s))"
                .formatted(
                        source(0, List.of()),
                        first,
                        pick(JOINS.subList(1, JOINS.size())),
                        source(0, List.of()),
                        second,
                        column(List.of(second)),
                        column(List.of(first)),
                        condition(members, 0));
    }

    private String source(int depth, List<String> lateral) {
        int choice = random.nextInt(12);
        if (choice == 0 && depth > 0) {
            List<String> inner = new ArrayList<>();
            String from = from(inner, 0);
            return "(select %s.id, %s as x, %s y, 1 as z%s)".formatted(pick(inner), column(inner), column(inner), from);
        }
        if (choice == 1 && !lateral.isEmpty()) {
            return "lateral (select * from %s where x <= %s order by id limit 2)"
                    .formatted(pick(TABLES), column(lateral));
        }
        return choice < 6 ? pick(VIEWS) : pick(TABLES);
    }

    private String condition(List<String> visible, int depth) {
        String column = column(visible);
        return switch (random.nextInt(depth == 0 ? 8 : 10)) {
            case 0, 1 -> column + " is null";
            case 2 -> column + " = " + column(visible);
            case 3 -> column + " between 1 and 2";
            case 4 -> column + " = 1 or " + condition(visible, 0);
            case 5 -> "coalesce(" + column + ", 0) < 2";
            case 6, 7 -> column + " <> " + random.nextInt(4);
            case 8 -> "not exists (select from %s where x = %s and y > 0)".formatted(pick(TABLES), column);
            default -> "%s not in (select y from %s where z < 2)".formatted(column, pick(TABLES));
        };
    }

    private String column(List<String> visible) {
        return pick(visible) + "." + pick(COLUMNS);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
