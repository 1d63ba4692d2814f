package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.Caller;
import io.rowcast.RowcastException;
import io.rowcast.Tier;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the database gives for the admitted rows alone is the right answer. */
class ApplicationRulesTest extends RuledTickets {
    /** Each with the tier that a plain query has under it. */
    private static final Map<String, Tier> RULES = new LinkedHashMap<>();

    static {
        RULES.put(OWNED, Tier.MATCH);
        RULES.put(SHARED, Tier.RETAIN);
        RULES.put("select t.id from tickets t join projects p on p.id = t.project where p.lead = :me", Tier.RETAIN);
        RULES.put(
                "select * from tickets t where exists (select 1 from tickets o where o.project = t.project and o.owner = :me)",
                Tier.RETAIN);
        RULES.put(
                "select t.id from tickets t left join projects p on p.id = t.project where p.lead = :me or t.owner ~ :me",
                Tier.REREAD);
    }

    private static final List<String> QUERIES = List.of(
            "select id, title, length(body) from tickets where points > 2",
            "select count(*), sum(points) from tickets",
            "select window_start, count(*) from tumble(tickets, due, '1 day') group by window_start",
            "select id, title from tickets order by points desc, id limit 3",
            "select p.id, t.title from projects p left join tickets t on t.project = p.id",
            "select project, member from members where project in (select project from tickets where points < 5)",
            "select title from tickets where points = 1 union all select lead from projects",
            "select p.id, (select max(title) from public.tickets where project = p.id) from projects p",
            "with members as (select 9 as project, 'ann' as member), projects as (select 9 as id, 'ann' as lead)"
                    + " select id, title, rank() over (order by id) from tickets");

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void everyResultIsThatOfTheAdmittedRows(boolean wholeOldRows) throws SQLException {
        if (!wholeOldRows) {
            database.execute("alter table tickets replica identity default");
            ruled = new RuledEngine(
                    database, connection, EngineSettings.defaults().withPartialOldRows(List.of(tickets)));
        }
        Map<String, String> oracles = new LinkedHashMap<>();
        for (String rule : RULES.keySet()) {
            for (String user : List.of("ann", "bob")) {
                for (String sql : user.equals("ann") ? QUERIES : QUERIES.subList(0, 2)) {
                    String id = user + ": " + rule + ": " + sql;
                    ruled.subscribe(request(id, sql, user, rules(rule)));
                    oracles.put(id, oracle(rule, user, sql));
                }
            }
        }
        Random random = new Random(wholeOldRows ? 1 : 2);
        for (int step = 0; step < 12; step++) {
            ruled.settle();
            for (Map.Entry<String, String> oracle : oracles.entrySet()) {
                assertThat(ruled.rows(oracle.getKey()))
                        .as("step %d of %s", step, oracle.getKey())
                        .containsExactlyInAnyOrderElementsOf(database.table(oracle.getValue()));
            }
            write(change(random) + "; " + change(random) + "; update tickets set points = 7 - points where id = 99");
        }
    }

    @Test
    void aRuleIsFoldedIntoTheIndexOrSaysWhyNot() throws SQLException {
        for (Map.Entry<String, Tier> rule : RULES.entrySet()) {
            QueryDescription plan =
                    ruled.subscribe(request(rule.getKey(), "select id from tickets", "ann", rules(rule.getKey())));
            assertThat(plan.tier()).as(rule.getKey() + ": " + plan.reason()).isEqualTo(rule.getValue());
            assertThat(plan.isRuleFolded()).isEqualTo(rule.getValue() != Tier.REREAD);
            if (rule.getValue() == Tier.REREAD) {
                assertThat(plan.reason()).contains("the read rule of public.tickets", "outer join");
                assertThat(plan.tables()).extracting(Table::name).containsExactly("tickets", "projects");
            }
        }
        assertThat(ruled.engine
                        .describe(request("a", "select id from tickets", "ann", rules(OWNED)))
                        .access())
                .contains("owner");
    }

    @Test
    void aChangeThatAPlainRuleHidesCausesNoRead() throws SQLException {
        ruled.subscribe(request("a", "select id, rank() over (order by points) from tickets", "ann", rules(OWNED)));
        ruled.subscribe(request("b", "select count(*) from tickets", "ann", rules(OWNED)));
        ruled.settle();

        write("update tickets set points = points + 1 where owner <> 'ann'");

        assertThat(ruled.engine.nextRead()).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "due < now()",
                "ticket_count() > 0",
                "project in (select id from all_projects where lead is not null)"
            })
    void aRuleThatOnlyTheDatabaseCanJudgeIsReadAgainWhenItMayDiffer(String condition) throws SQLException {
        ruled.subscribe(request("a", "select id from tickets", "ann", rules(OWNED + " and " + condition)));
        ruled.settle();
        ruled.reads.clear();

        if (condition.contains("now")) {
            ruled.engine.refresh();
        } else {
            write("update projects set lead = 'eve'");
        }
        ruled.settle();

        assertThat(ruled.reads).hasSize(1);
        assertThat(ruled.rows("a"))
                .containsExactlyInAnyOrderElementsOf(
                        database.table(oracle(OWNED + " and " + condition, "ann", "select id from tickets")));
    }

    @Test
    void valuesStayBinds() throws SQLException {
        String user = "x' or true --";
        write("insert into tickets (id, owner) values (50, 'x'' or true --')");
        ruled.subscribe(request("a", "select id from tickets", user, rules(SHARED)));
        ruled.subscribe(request("b", "select id from tickets union select 50", user, rules(SHARED)));
        ruled.settle();

        assertThat(ruled.rows("a")).containsExactly(List.of("50")).isEqualTo(ruled.rows("b"));
        assertThat(ruled.reads)
                .isNotEmpty()
                .allSatisfy(read -> assertThat(read.sql()).doesNotContain("or true"));
    }

    @Test
    void bindsOfTheQueryAndOfTheRuleKeepTheirPlacesAndTypes() throws SQLException {
        AccessRules rules = open.withRule(
                tickets,
                caller -> Query.of(
                        "select 1 from tickets where project = any(?) and due < ? and points <> ?",
                        List.of(1, 2),
                        "2024-01-03",
                        5L));
        Query query = Query.of(
                "select $1 * points, count(*) from tickets a where a.id in ($2, $3, 5) and title ~ $4 group by $1 * points",
                10,
                1,
                2,
                "t");
        ruled.subscribe(
                Request.of("a", query).withId("a").as(user("ann"), rules).withSnapshot());
        ruled.subscribe(request("b", "select id from tickets", "ann", rules));
        ruled.settle();

        assertThat(ruled.rows("a")).containsExactlyInAnyOrder(List.of("10", "1"), List.of("20", "1"));
        assertThat(ruled.rows("b")).containsExactlyInAnyOrder(List.of("1"), List.of("2"), List.of("6"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " and title ~ 't'"})
    void aHiddenRowRaisesNoError(String rest) throws SQLException {
        ruled.subscribe(request("a", "select id from tickets where 1 / (id - 99) = 0" + rest, "ann", rules(SHARED)));
        ruled.subscribe(request(
                "b",
                "select id from tickets where 1 / (id - 99) = 0" + rest,
                "ann",
                rules("select * from tickets where lower(upper(lower(owner))) = :me")));
        ruled.settle();
        write("update tickets set points = 3 where id in (3, 99)");
        ruled.settle();

        assertThat(ruled.rows("a")).hasSize(6);
        assertThat(ruled.rows("b")).hasSize(4);
    }

    @Test
    void theDatabaseCanUseAnIndexForTheQuerysOwnComparisons() throws SQLException {
        ruled.subscribe(request("a", "select title from tickets where id = 3 and 1 / points < 5", "ann", rules(OWNED)));
        ruled.settle();

        String sql = ruled.reads.get(0).sql();
        assertThat(sql.substring(0, sql.indexOf("offset 0")))
                .contains("\"id\" = 3")
                .doesNotContain("/");
    }

    @Test
    void noRuleAppliesInsideAnother() throws SQLException {
        AccessRules rules = rules(SHARED)
                .withRule(database.catalog().table("members"), caller -> Query.of("select * from members where false"));
        String sql = "select t.id, m.member from tickets t left join members m on m.project = t.project";
        ruled.subscribe(request("kept", sql, "ann", rules));
        ruled.subscribe(request("reread", sql + " where t.title ~ 't'", "ann", rules));
        ruled.settle();
        write("insert into members values (1, 'ann')");
        ruled.settle();

        assertThat(ruled.rows("kept"))
                .containsExactlyInAnyOrderElementsOf(
                        database.table(oracle(SHARED, "ann", "select id, null from tickets")))
                .containsExactlyInAnyOrderElementsOf(ruled.rows("reread"));
    }

    @Test
    void policiesAndGrantsApplyToo() throws SQLException {
        ruled = new RuledEngine(database, database.connect(), EngineSettings.defaults());
        Caller ann = Caller.of("application_rules").with("app.user", "ann").with("app.tenant", "a");
        AccessRules rules =
                rules(OWNED).withRule(database.catalog().table("notes"), rule("select * from notes where owner = :me"));
        List<String> queries = List.of("select text from notes", "select text from notes where text ~ '.'");
        for (String sql : queries) {
            ruled.subscribe(request(sql, sql, ann, rules));
        }
        ruled.subscribe(request("columns", "select title from tickets where title ~ '1'", ann, rules));
        ruled.settle();
        write("insert into notes values (4, 'a', 'ann', 'new'), (5, 'b', 'ann', 'no'), (6, 'a', 'bob', 'no')");
        ruled.settle();

        queries.forEach(sql -> assertThat(ruled.rows(sql)).containsExactlyInAnyOrder(List.of("both"), List.of("new")));
        assertThat(ruled.rows("columns")).containsExactly(List.of("t12"));
        assertDenied(() -> ruled.subscribe(request("a", "select text from notes", "ann", rules)), "no database role");
        assertDenied(
                () -> ruled.subscribe(
                        request("b", "select id from tickets", ann, rules("select * from tickets where body = :me"))),
                "the database refuses the read rule of public.tickets");
    }

    @Test
    void pastItsQuotaAQueryIsReadAgainUnderTheRule() throws SQLException {
        String sql = "select id, title from tickets order by id desc limit 2";
        ruled.subscribe(request("a", sql, "ann", rules(OWNED)).withQuota(1));
        for (Read read; (read = ruled.engine.nextRead()) != null; read.close()) {
            try {
                if (ruled.reader().run(read, read::begin)) {
                    read.install(ruled);
                }
            } catch (RowcastException full) {
                read.fail(full.code(), full.detail(), ruled);
            }
        }
        write("update tickets set owner = 'bob' where id = 12");
        ruled.settle();

        assertThat(ruled.reads).singleElement().matches(Read::isReread);
        assertThat(ruled.rows("a")).containsExactlyInAnyOrder(List.of("9", "t9"), List.of("6", "t6"));
    }

    @Test
    void aRuleIsAskedOnceForARequestAndItsAnswersShareNothing() throws SQLException {
        AtomicInteger asked = new AtomicInteger();
        AccessRules rules = open.withRule(
                tickets, caller -> Query.of("select * from tickets where id = ?", asked.incrementAndGet()));
        List<String> ids = new ArrayList<>();
        for (String sql : List.of(
                "select id from tickets", "select min(id) from tickets", "select id from tickets where title ~ 't'")) {
            for (int i = 0; i < 2; i++) {
                ids.add(String.valueOf(ids.size() + 1));
                ruled.subscribe(request(ids.get(ids.size() - 1), sql, "ann", rules));
            }
        }
        ruled.settle();

        ids.forEach(id -> assertThat(ruled.rows(id)).containsExactly(List.of(id)));
    }

    @Test
    void aRestoreResetsOnlyThoseWhoseRuleHasChanged() throws SQLException {
        List<String> queries = List.of("select id from tickets", "select max(id) from tickets");
        for (String sql : queries) {
            ruled.subscribe(request(sql, sql, "ann", rules(OWNED)).durable(sql, 1));
        }
        ruled.settle();
        StateInMemory store = new StateInMemory();
        ruled.engine.checkpoint(store);
        AccessRules otherValue = open.withRule(tickets, caller -> Query.named(OWNED, Map.of("me", "bob")));

        List<RuledEngine> engines = new ArrayList<>();
        for (AccessRules rules : List.of(rules(OWNED), otherValue, rules(SHARED))) {
            RuledEngine restored = new RuledEngine(database, connection, EngineSettings.defaults());
            for (String state : store.names()) {
                List<Request> members = queries.contains(state)
                        ? List.of(request(state, state, "ann", rules).durable(state, 1))
                        : List.of();
                members.forEach(restored::follow);
                restored.engine.restore(members, store.entriesOf(state), restored);
            }
            restored.settle();
            engines.add(restored);
        }

        assertThat(engines.get(0).reads).isEmpty();
        assertThat(engines.get(0).resets).isEmpty();
        for (String sql : queries) {
            assertThat(engines.get(1).rows(sql))
                    .containsExactlyInAnyOrderElementsOf(database.table(oracle(OWNED, "bob", sql)));
            assertThat(engines.get(2).rows(sql))
                    .containsExactlyInAnyOrderElementsOf(database.table(oracle(SHARED, "ann", sql)));
            assertThat(engines.subList(1, 3)).allMatch(changed -> changed.resets.containsKey(sql));
        }
    }

    private static String change(Random random) {
        String user = List.of("'ann'", "'bob'", "null").get(random.nextInt(3));
        String member = random.nextBoolean() ? "'ann'" : "'bob'";
        int project = random.nextInt(4);
        String some = " where id < 90 and id % 4 = " + random.nextInt(4);
        return switch (random.nextInt(6)) {
            case 0 -> "update tickets set owner = " + user + some;
            case 1 -> "update tickets set project = " + project + some;
            case 2 -> "update tickets set points = (points + 3) % 7" + some;
            case 3 -> "update projects set lead = " + user + " where id = " + project;
            case 4 -> "insert into members values (" + project + ", " + member + ") on conflict do nothing";
            default -> "delete from members where member = " + member;
        };
    }
}
