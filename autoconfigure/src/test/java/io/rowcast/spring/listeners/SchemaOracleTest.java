package io.rowcast.spring.listeners;

import static io.rowcast.spring.listeners.Deployment.option;
import static io.rowcast.spring.listeners.Deployment.sql;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random DDL amid writes, while the application runs, lags or is down. After each round, every result of every tier equals the
 * database's, or has failed by the name of a column that is gone. Those on the columns whose values DDL leaves alone are never reset,
 * and one without a snapshot misses no row.
 */
class SchemaOracleTest {

    private static final int ROUNDS = Integer.getInteger("rowcast.rounds", 5);
    private static final List<String> COLUMNS = List.of("a", "b", "c");

    private static final Map<String, String> QUERIES = Map.of(
            "rows", "select id, a from t where a % 2 = 0",
            "whole", "select * from t",
            "sums", "select m, count(*), sum(b) from t group by m",
            "top", "select id, c from t order by c desc, id limit 3",
            "joined", "select t.id, p.n, t.b from t join p on p.id = t.id",
            "asked", "select distinct on (m) m, a from t order by m, id",
            "parts", "select yr, count(*), sum(n) from p group by yr",
            "steady-rows", "select id, k from t where k > 3",
            "steady-paid", "select count(*) from t where paid = 1",
            "steady-sum", "select count(*), sum(k) from t");

    @AutoClose
    private final Deployment app = new Deployment();

    private final List<String> script = new ArrayList<>();
    private final Set<String> absent = new TreeSet<>();
    private final List<String> labels = new ArrayList<>(List.of("x", "y"));
    private final List<Integer> years = new ArrayList<>(List.of(0));
    private final List<String> payments = new ArrayList<>();
    private Random random;
    private int serial;

    static Stream<Arguments> runs() {
        List<String> sources = List.of("pgoutput", "wal2json", "auto");
        int first = Integer.getInteger("rowcast.seed", 0);
        return IntStream.range(first, first + Integer.getInteger("rowcast.seeds", 3))
                .mapToObj(seed -> Arguments.of(seed, sources.get(seed % sources.size())));
    }

    /** Each row's cells, joined by spaces. */
    static List<String> rows(Deployment app, String query) {
        return app.database.query("select (select string_agg(coalesce(value, 'null'), ' ')"
                + " from json_each_text(row_to_json(q))) from (" + query + ") q");
    }

    @ParameterizedTest(name = "seed {0} on {1}")
    @MethodSource("runs")
    void resultsEqualTheDatabase(int seed, String source) {
        random = new Random(seed * 7919L);
        app.database.useSource(source);
        app.database.execute("""
                create type mood as enum ('x', 'y');
                create table t (id int primary key, paid int, a int, k int, b int, m mood, c int);
                create index on t (paid);
                create table p (id int, yr int, n int, primary key (id, yr)) partition by list (yr);
                create table p_0 partition of p for values in (0)""");
        QUERIES.forEach((id, query) -> Stream.of(id, id + "-here").forEach(each -> {
            app.set(sql(each, query), option(each, "snapshot", true), option(each, "allow-reread", id.equals("asked")));
            app.set(option(each, "scope", each.equals(id) ? "cluster" : "instance"));
        }));
        app.set(sql("shipping", "select id from t where paid = 1"), option("shipping", "on", "inserted"));
        IntStream.range(0, 12).forEach(each -> run(write()));
        start();
        for (int round = 0; round < ROUNDS; round++) {
            boolean down = random.nextInt(4) == 0;
            if (down) {
                script.add("-- stop");
                app.stop();
            }
            for (int step = 2 + random.nextInt(3); step > 0; step--) {
                run(random.nextBoolean() ? ddl() : write() + "; " + ddl() + "; " + write());
                run(pay() + (random.nextBoolean() ? "" : "; alter table t alter paid set default 0"));
                IntStream.range(0, random.nextInt(4)).forEach(each -> run(write()));
            }
            if (down) {
                List.copyOf(absent).forEach(column -> run(add(column)));
                start();
            }
            app.write();
            check();
        }
    }

    private void start() {
        script.add("-- start");
        QUERIES.keySet().forEach(id -> {
            app.inbox.of(id + "-here");
            app.inbox.rename(id + "-here", "former");
        });
        app.start();
        app.write();
    }

    private void check() {
        script.add("-- check");
        assertThat(app.history("shipping")).as(String.join(";\n", script)).isEqualTo(payments);
        QUERIES.forEach((name, query) -> Stream.of(name, name + "-here").forEach(id -> {
            String about = id + " after\n" + String.join(";\n", script);
            List<String> gone = absent.stream()
                    .filter(column -> query.matches(".*\\b" + column + "\\b.*"))
                    .toList();
            if (!gone.isEmpty()) {
                assertThat(app.detail("failing")).as(about).contains(id + "=UNKNOWN_COLUMN");
                return;
            }
            assertThat(app.result(id)).as(about).containsExactlyInAnyOrderElementsOf(rows(app, query));
            if (id.startsWith("steady")) {
                assertThat(app.history(id)).as(about).containsOnlyOnce("RESET");
                assertThat(app.inbox.failures).as(about).noneMatch(failure -> id.equals(failure.subscription()));
            }
        }));
    }

    private void run(String transaction) {
        script.add(transaction);
        app.database.execute(transaction);
    }

    private String write() {
        int id = random.nextInt(10);
        List<String> present = present();
        String values = present.stream().map(column -> number() + ", ").collect(Collectors.joining());
        String names = present.stream().map(column -> column + ", ").collect(Collectors.joining());
        return switch (random.nextInt(7)) {
            case 0, 1, 2 ->
                "insert into t (%sid, k, m) values (%s%d, %d, '%s') on conflict (id) do update set k = excluded.k, m = excluded.m"
                        .formatted(names, values, id, random.nextInt(9), pick(labels));
            case 3 -> "update t set %s = %d where id %% 3 = %d".formatted(pick(present), number(), id % 3);
            case 4 -> "delete from %s where id = %d".formatted(random.nextBoolean() ? "t" : "p", id);
            default ->
                "insert into p values (%d, %d, %d) on conflict (id, yr) do update set n = excluded.n"
                        .formatted(id, pick(years), number());
        };
    }

    private String pay() {
        int id = 100 + payments.size();
        payments.add("INSERTED " + id);
        return "insert into t (id, paid, k) values (%d, 1, 0)".formatted(id);
    }

    private String ddl() {
        List<String> present = present();
        String column = pick(present);
        String other = pick(present);
        int kind = random.nextInt(13);
        if (!absent.isEmpty() && kind < 4) {
            return add(pick(List.copyOf(absent)));
        }
        return switch (kind) {
            case 0 -> "alter table t add e" + ++serial + " int" + pick(List.of("", " default 5"));
            case 1 -> "alter table t drop " + column + "; " + add(column);
            case 2 -> "alter table t alter %s type %s using %1$s + 1".formatted(column, pick(List.of("int", "bigint")));
            case 3, 4 ->
                column.equals(other) ? "alter table t alter " + column + " set default 3" : swap(column, other);
            case 5 -> present.size() == 1 ? "analyze t" : remove(column);
            case 6 -> relabel();
            // A transaction cannot use a label that it has added.
            case 7 -> "alter type mood add value 'v" + ++serial + "' before '" + pick(labels) + "'";
            default -> partition();
        };
    }

    private String add(String column) {
        absent.remove(column);
        return "alter table t add " + column + " int" + (random.nextBoolean() ? "" : " default " + number());
    }

    private String remove(String column) {
        absent.add(column);
        return "alter table t " + (random.nextBoolean() ? "drop " + column : "rename " + column + " to r" + ++serial);
    }

    private static String swap(String one, String other) {
        return "alter table t rename %s to z; alter table t rename %s to %1$s; alter table t rename z to %2$s"
                .formatted(one, other);
    }

    private String relabel() {
        String rename = "alter type mood rename value '%s' to '%s'; ";
        if (random.nextBoolean()) {
            return (rename + rename + rename)
                    .formatted(labels.get(0), "z", labels.get(1), labels.get(0), "z", labels.get(1));
        }
        String label = "w" + ++serial;
        return rename.formatted(labels.set(random.nextInt(2), label), label);
    }

    private String partition() {
        int year = ++serial;
        int kind = random.nextInt(5);
        if (kind == 0) {
            return "truncate p_" + pick(years);
        }
        if (kind < 3 && years.size() > 1) {
            return (kind == 1 ? "drop table p_" : "alter table p detach partition p_")
                    + years.remove(random.nextInt(years.size()));
        }
        years.add(year);
        return kind == 3
                ? "create table p_%d partition of p for values in (%1$d)".formatted(year)
                : ("create table p_%d (n int, yr int not null, id int not null); insert into p_%1$d values (7, %1$d, 1);"
                                + " alter table p attach partition p_%1$d for values in (%1$d)")
                        .formatted(year);
    }

    private List<String> present() {
        return COLUMNS.stream().filter(column -> !absent.contains(column)).toList();
    }

    private int number() {
        return random.nextInt(1000);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
