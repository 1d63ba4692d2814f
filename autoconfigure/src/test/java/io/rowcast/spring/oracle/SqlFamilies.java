package io.rowcast.spring.oracle;

import static io.rowcast.Tier.MATCH;
import static io.rowcast.Tier.REREAD;

import io.rowcast.Tier;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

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
                    "select task_id, price from parts where amount > {n} * 10"));

    static final List<QueryFamily> BEYOND_A_FILTER = List.of(
            family(
                    "join",
                    REREAD,
                    "select t.id, t.state, m.name, m.region from tasks t join teams m on m.id = t.team_id where {filter}",
                    "select m.region, t.points from teams m left join tasks t on t.team_id = m.id and {filter}",
                    "select t.id, p.number, p.price from tasks t full join parts p on p.task_id = t.id where {filter}",
                    "select t.id, u.id as other from tasks t join tasks u on u.id = t.id + {n} where {filter}"),
            family(
                    "aggregate",
                    REREAD,
                    "select count(*) from tasks t where {filter}",
                    "select count(points), sum(cost), avg(points), min(due), max(length(body)) from tasks t where {filter}",
                    "select array_agg(id order by id) from tasks t where {filter}"),
            family(
                    "group by",
                    REREAD,
                    "select state, count(*), sum(cost) from tasks t where {filter} group by state",
                    "select team_id, state, max(points) from tasks t where {filter} group by 1, 2 having count(*) > 1",
                    "select count(*) from tasks t where {filter} group by points",
                    "select state, team_id, count(*) from tasks t where {filter} group by rollup (state, team_id)"),
            family(
                    "top N",
                    REREAD,
                    "select id, cost from tasks t where {filter} order by cost desc nulls last, id limit {n}",
                    "select state, points from tasks t where {filter} order by due, id limit 10 offset {n}"),
            family(
                    "distinct",
                    REREAD,
                    "select distinct state, team_id from tasks t where {filter}",
                    "select distinct on (team_id) team_id, id from tasks t where {filter} order by team_id, points, id"),
            family(
                    "subquery",
                    REREAD,
                    "select id, cost from tasks t where {filter} and cost > (select avg(cost) from tasks)",
                    "select id, state from tasks t where {filter} and team_id in (select id from teams where region = 'north')",
                    "select * from teams m where not exists (select 1 from tasks t where t.team_id = m.id and {filter})",
                    "select id, (select count(*) from parts where task_id = t.id) as parts from tasks t where {filter}",
                    "with chosen as (select * from tasks t where {filter}) select id, body from chosen"),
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
                    "select region from team_load where tasks > 0"),
            family("keyless table", REREAD, "select * from votes", "select choice from votes where team_id <= {n}"));

    private static final Pattern SLOT = Pattern.compile("\\{(filter|n)}");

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
            List<Object> binds = new ArrayList<>();
            String text = SLOT.matcher(dice.pick(templates))
                    .replaceAll(slot -> Matcher.quoteReplacement(
                            slot.group(1).equals("n")
                                    ? value(dice.between(2, 9), dice, binds)
                                    : filter(2, dice, binds)));
            return OracleQuery.sql(text, binds);
        });
    }

    private static String filter(int depth, Dice dice, List<Object> binds) {
        if (depth == 0 || dice.oneIn(3)) {
            return comparison(dice, binds);
        }
        return dice.pick("(", "(", "not (")
                + filter(depth - 1, dice, binds)
                + dice.pick(" and ", " or ", " or ")
                + filter(depth - 1, dice, binds)
                + ")";
    }

    private static String comparison(Dice dice, List<Object> binds) {
        String order = dice.pick(" < ", " <= ", " > ", " >= ", " <> ");
        return switch (dice.between(0, 8)) {
            case 0 ->
                "t.state" + dice.pick(" = ", " <> ", " is distinct from ")
                        + value(dice.pick(TaskWorkload.STATES), dice, binds);
            case 1 -> "t.points" + order + value(dice.between(2, 7), dice, binds);
            case 2 -> "t.cost" + order + value(BigDecimal.valueOf(dice.between(40, 160) * 50L, 2), dice, binds);
            case 3 -> "t.due" + order + "'2030-01-0" + dice.between(2, 8) + " 10:00:00.25Z'";
            case 4 -> "t.body like " + value(dice.pick("A%", "B%", "%AAA"), dice, binds);
            case 5 -> "t." + dice.pick("state", "points", "team_id", "body") + dice.pick(" is null", " is not null");
            case 6 -> "t.team_id in (1, 2, " + value(dice.between(3, TaskWorkload.TEAMS), dice, binds) + ")";
            case 7 -> "t.id between 10 and " + value(dice.between(20, TaskWorkload.TASKS), dice, binds);
            default -> "(t.id + t.points) % 3 <> " + value(dice.between(0, 2), dice, binds);
        };
    }

    /** As a bind or as a literal. */
    private static String value(Object value, Dice dice, List<Object> binds) {
        if (dice.oneIn(2)) {
            binds.add(value);
            return "?";
        }
        return value instanceof String ? "'" + value + "'" : value.toString();
    }
}
