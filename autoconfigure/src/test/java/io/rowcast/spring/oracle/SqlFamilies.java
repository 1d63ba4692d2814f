package io.rowcast.spring.oracle;

import static io.rowcast.Tier.FOLD;
import static io.rowcast.Tier.MATCH;
import static io.rowcast.Tier.REREAD;
import static io.rowcast.Tier.RETAIN;

import io.rowcast.Tier;
import java.math.BigDecimal;
import java.util.List;

/**
 * Families in SQL, for {@link TaskWorkload}. In a template, <code>{filter}</code> becomes a random condition on {@code
 * tasks t}, and <code>{n}</code> a small number. Each query has one right answer: a LIMIT has a total order.
 */
final class SqlFamilies {

    static final List<QueryFamily> ONE_TABLE = List.of(
            family("filter", MATCH, "select * from tasks t where {filter}"),
            family("whole table", MATCH, "select * from tasks", "select * from teams"),
            family(
                    "projection with the key",
                    MATCH,
                    "select id, state from tasks t where {filter}",
                    "select body, id from tasks t where {filter}",
                    "select id, points * {n} as weight, coalesce(cost, 0) as cost, length(body) from tasks t where {filter}"),
            family(
                    "projection without the key",
                    MATCH,
                    "select state from tasks t where {filter}",
                    "select team_id, points > {n} as large, due from tasks t where {filter}"),
            family(
                    "composite key",
                    MATCH,
                    "select task_id, number, price from parts where quantity < {n}",
                    "select number, quantity from parts where price is not null"),
            family(
                    "generated column",
                    MATCH,
                    "select task_id, number, amount from parts",
                    "select task_id, price from parts where amount > {n} * 10"),
            family(
                    "filter in a CTE or subquery",
                    MATCH,
                    "with chosen as (select * from tasks t where {filter}) select id, body from chosen",
                    "select state from (select state, points + {n} as p from tasks t where {filter}) s where p > 7"),
            family(
                    "totals",
                    FOLD,
                    "select count(*) from tasks t where {filter}",
                    "select count(body), sum(cost), avg(points), sum(length(body)) from tasks t where {filter}"),
            family(
                    "totals by group",
                    FOLD,
                    "select state, team_id, count(*), sum(cost) from tasks t where {filter} group by state, team_id",
                    "select body, due, count(*) from tasks t where {filter} group by 1, 2",
                    "select count(*) from tasks t where {filter} group by points, state"),
            family("totals of a generated column", FOLD, "select task_id, sum(amount) from parts group by task_id"));

    /** Its table keeps whole old rows in any case. */
    static final QueryFamily KEYLESS_TOTALS = family(
            "totals of a keyless table",
            FOLD,
            "select team_id, choice, count(*) from votes group by 1, 2",
            "select count(*), avg(team_id) from votes where choice = 'yes'");

    static final List<QueryFamily> RETAINED = List.of(
            family(
                    "join",
                    RETAIN,
                    "select t.id, t.state, m.name, m.region from tasks t join teams m on m.id = t.team_id where {filter}",
                    "select t.body, m.region from tasks t, teams m where m.id = t.team_id and {filter}",
                    "select t.id, u.id as other from tasks t join tasks u on u.id = t.id + {n} where {filter}"),
            family(
                    "left join",
                    RETAIN,
                    "select m.region, t.points from teams m left join tasks t on t.team_id = m.id and {filter}",
                    "select m.id, s.weight from teams m left join (select team_id, coalesce(points, 0) as weight from tasks t where {filter}) s on s.team_id = m.id"),
            family(
                    "join of three tables",
                    RETAIN,
                    "select m.name, t.body, p.number from teams m join tasks t on t.team_id = m.id left join parts p on p.task_id = t.id where {filter}",
                    "select v.choice, m.region, t.id from votes v join teams m on m.id = v.team_id join tasks t on t.team_id = m.id and t.id < {n} * 3"),
            family(
                    "IN and EXISTS",
                    RETAIN,
                    "select id, state from tasks t where {filter} and team_id in (select id from teams where region = 'north')",
                    "select * from teams m where exists (select 1 from tasks t where t.team_id = m.id and {filter})",
                    "select * from teams m where not exists (select 1 from tasks t where t.team_id = m.id and {filter})"),
            family(
                    "MIN and MAX",
                    RETAIN,
                    "select count(points), sum(cost), avg(points), min(due), max(length(body)) from tasks t where {filter}",
                    "select state, count(*), min(cost) from tasks t where {filter} group by state",
                    "select team_id, state, max(points) from tasks t where {filter} group by 1, 2 having count(*) > 1",
                    "select count(*) from tasks t where {filter} group by points having max(id) > {n}"),
            family(
                    "DISTINCT",
                    RETAIN,
                    "select count(distinct state), count(distinct body) from tasks t where {filter}",
                    "select distinct state, team_id from tasks t where {filter}"),
            family(
                    "top N",
                    RETAIN,
                    "select id, cost from tasks t where {filter} order by cost desc nulls last, id limit {n}",
                    "select state, points from tasks t where {filter} order by due, id limit 10 offset {n}",
                    "with chosen as (select * from tasks t where {filter} order by id limit 30) select id, body from chosen"),
            family(
                    "top N of groups or a join",
                    RETAIN,
                    "select team_id, sum(cost) from tasks t where {filter} group by 1 order by 2 desc, 1 fetch first 3 rows only",
                    "select t.id, m.name, t.body from tasks t join teams m on m.id = t.team_id order by t.points desc, t.id limit {n}"),
            family(
                    "groups of a join",
                    RETAIN,
                    "select m.region, count(*), sum(t.cost), max(t.due) from tasks t join teams m on m.id = t.team_id where {filter} group by 1",
                    "select m.id, m.name, count(t.id) from teams m left join tasks t on t.team_id = m.id group by m.id order by 3 desc, 1 limit {n}"),
            family("keyless table", RETAIN, "select * from votes", "select choice from votes where team_id <= {n}"));

    static final List<QueryFamily> READ_AGAIN = List.of(
            family(
                    "other join",
                    REREAD,
                    "select t.id, p.number, p.price from tasks t full join parts p on p.task_id = t.id where {filter}",
                    "select m.region, t.id from teams m join tasks t on t.id < m.id and {filter}"),
            family(
                    "other aggregate",
                    REREAD,
                    "select array_agg(id order by id) from tasks t where {filter}",
                    "select state, team_id, count(*) from tasks t where {filter} group by rollup (state, team_id)"),
            family(
                    "DISTINCT ON",
                    REREAD,
                    "select distinct on (team_id) team_id, id from tasks t where {filter} order by team_id, points, id"),
            family(
                    "scalar subquery",
                    REREAD,
                    "select id, cost from tasks t where {filter} and cost > (select avg(cost) from tasks)",
                    "select id, (select count(*) from parts where task_id = t.id) as parts from tasks t where {filter}"),
            family(
                    "set operation",
                    REREAD,
                    "select state from tasks t where {filter} union all select region from teams",
                    "select id from tasks t where {filter} union select task_id from parts",
                    "select id from teams except select team_id from tasks t where {filter}"),
            family(
                    "window function",
                    REREAD,
                    "select id, rank() over (partition by team_id order by points) from tasks t where {filter}"),
            family(
                    "view",
                    REREAD,
                    "select * from open_tasks where points < {n}",
                    "select * from team_load",
                    "select region from team_load where tasks > 0"));

    private SqlFamilies() {}

    /** Before PostgreSQL 18 the log lacks generated columns, and the engine cannot compute this one. */
    static QueryFamily omittedColumn(int serverVersion) {
        return family(
                "generated column with a logarithm",
                serverVersion >= 18 ? MATCH : REREAD,
                "select * from parts",
                "select task_id, number from parts where bulk * 5 > {n}");
    }

    private static QueryFamily family(String name, Tier tier, String... templates) {
        return new QueryFamily(name, tier, (dice, database) -> {
            Template template = new Template(dice);
            String text =
                    template.fill(dice.pick(templates), filter -> template.condition(() -> comparison(dice, template)));
            return OracleQuery.sql(text, template.binds());
        });
    }

    private static String comparison(Dice dice, Template template) {
        String order = dice.pick(" < ", " <= ", " > ", " >= ", " <> ");
        return switch (dice.between(0, 8)) {
            case 0 ->
                "t.state" + dice.pick(" = ", " <> ", " is distinct from ")
                        + template.value(dice.pick(TaskWorkload.STATES));
            case 1 -> "t.points" + order + template.value(dice.between(2, 7));
            case 2 -> "t.cost" + order + template.value(BigDecimal.valueOf(dice.between(40, 160) * 50L, 2));
            case 3 -> "t.due" + order + "'2030-01-0" + dice.between(2, 8) + " 10:00:00.25Z'";
            case 4 -> "t.body like " + template.value(dice.pick("A%", "B%", "%AAA"));
            case 5 -> "t." + dice.pick("state", "points", "team_id", "body") + dice.pick(" is null", " is not null");
            case 6 -> "t.team_id in (1, 2, " + template.value(dice.between(3, TaskWorkload.TEAMS)) + ")";
            case 7 -> "t.id between 10 and " + template.value(dice.between(20, TaskWorkload.TASKS));
            default -> "(t.id + t.points) % 3 <> " + template.value(dice.between(0, 2));
        };
    }
}
