package io.rowcast.spring.oracle;

import static io.rowcast.Tier.FOLD;
import static io.rowcast.Tier.MATCH;
import static io.rowcast.Tier.REREAD;
import static io.rowcast.Tier.RETAIN;

import io.rowcast.Row;
import io.rowcast.Tier;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Families of windows, for {@link EventWorkload}. In a template, {@code <<input>>} is a window over that input, and may
 * have the alias {@code w}. <code>{time}</code> is its column, and <code>{filter}</code> a condition on an event.
 */
final class WindowFamilies {

    private static final String SALES = "select id, amount, happened, noted, booked from events where kind = 'sale'";
    private static final String LARGE_SALES = "select * from sales where amount > 20";
    private static final Framing.Length DAY = new Framing.Length(1, ChronoUnit.DAYS);

    static final String[] VIEW_PROPERTIES = {
        "rowcast.views.sales=" + SALES,
        "rowcast.views.large_sales=" + LARGE_SALES,
        "rowcast.views.daily=select * from tumble(events, happened, '1 day', 'Europe/Berlin')"
    };

    private static final String PLAIN_VIEWS = "with sales as (%s), large_sales as (%s), daily as %s"
            .formatted(SALES, LARGE_SALES, new Framing(Framing.INSTANTS, DAY, DAY, "Europe/Berlin").plain("events"));

    private static final Pattern WINDOW = Pattern.compile("<<(.+?)>>( w\\b)?");
    private static final Pattern INTO = Pattern.compile("(select [^;]+) into (\\w+) (from [^;]+);", Pattern.DOTALL);

    private static final String ROWS = "select id, amount, window_start, window_end from <<events>>";
    private static final String GROUPS =
            "select window_start, window_end, count(*), sum(amount) from <<events>> group by window_start, window_end";

    private static final List<QueryFamily> SHAPES = List.of(
            family(
                    "window rows",
                    MATCH,
                    "select * from <<events>> where {filter}",
                    "select w.* from <<events>> w where {filter}",
                    "select events.id, events.window_start, amount * {n} as weight from <<events>>"),
            family(
                    "window rows without their key",
                    MATCH,
                    "select kind, window_end from <<events>> where {filter}",
                    "select id, amount from <<events>>"),
            family(
                    "filter on the bounds",
                    MATCH,
                    "select id, window_start from <<events>> where window_start >= '2025-01-01' and {filter}",
                    "select id, window_end from <<events>> where {time} = window_start or {filter}"),
            family(
                    "window groups",
                    FOLD,
                    "select window_start, avg(amount), stddev(amount) from <<events>> where {filter} group by window_start",
                    "select w.window_end, kind, count(*) filter (where {filter}) from <<events>> w group by 1, kind",
                    "select sum(amount) from <<events>> group by window_start, window_end"),
            family(
                    "window groups with HAVING",
                    FOLD,
                    "select window_start, count(*) from <<events>> group by 1 having sum(amount) > {n} * 10",
                    "select window_start, kind from <<events>> where window_end < '2025-06-01' group by 1, 2 having count(*) = 1"),
            family(
                    "groups across windows",
                    FOLD,
                    "select count(*), sum(amount) from <<events>> where {filter}",
                    "select kind, count(window_end), avg(extract(day from window_start)) from <<events>> group by kind",
                    "select date_trunc('month', window_start), count(*) from <<events>> group by 1"),
            family(
                    "window groups of a keyless table",
                    FOLD,
                    "select window_start, kind, count(*) from <<ticks>> group by 1, 2"),
            family(
                    "window rows of INTO",
                    MATCH,
                    "select id, amount * {n} as weight, {time} into picked from events where {filter}; select * from <<picked>>",
                    "select * into framed from <<events>> where {filter}; select id, window_end from framed where id > {n}"),
            family("window groups of INTO", FOLD, """
                    select * into picked from events where {filter};
                    select window_start, sum(amount) from <<picked>> where id > {n} group by window_start""", """
                    select * into picked from events where {filter};
                    select amount + {n} as gross, {time} into priced from picked;
                    select window_end, avg(gross) from <<priced>> group by 1"""),
            family(
                    "window rows of a view",
                    MATCH,
                    "select * from <<sales>>",
                    "select id, window_start from <<large_sales>> where id > {n}",
                    "select * from daily where {filter}"),
            family(
                    "window groups of a view",
                    FOLD,
                    "select window_start, count(*), sum(amount) from <<sales>> group by 1",
                    "select * into few from large_sales where id > {n}; select window_end, count(*) from <<few>> group by 1",
                    "select window_start, window_end, avg(amount) from daily where {filter} group by 1, 2"),
            family(
                    "window rows of a CTE or subquery",
                    MATCH,
                    "with picked as (select * from events where {filter}) select * from <<picked>>",
                    "select * from <<(select id, kind, {time} from events where {filter})>> w",
                    "select id, s from (select id, window_start as s from <<events>> where {filter}) framed"),
            family(
                    "window groups of a CTE or subquery",
                    FOLD,
                    "with picked as (select * from events where {filter}) select window_start, sum(amount) from <<picked>> group by 1",
                    "select window_start, avg(a) from <<(select amount as a, {time} from events where {filter})>> w group by 1",
                    "with framed as (select * from <<events>>) select window_end, count(*) from framed where {filter} group by 1"),
            family(
                    "window over a computed time",
                    FOLD,
                    "select window_start, count(*) from <<(select coalesce({time}, '2025-03-30') as {time} from events)>> w group by 1"),
            family(
                    "window with max",
                    RETAIN,
                    "select window_start, window_end, max(amount) from <<events>> where {filter} group by 1, 2",
                    "select window_start, min(id), count(*) from <<large_sales>> group by 1",
                    "select * into picked from events where {filter}; select window_end, max(id) from <<picked>> group by 1"),
            family(
                    "ordered windows",
                    RETAIN,
                    "select id, amount, window_start from <<events>> where {filter} order by window_start desc, id limit 20",
                    "select window_start, sum(amount) from <<events>> group by 1 order by 1"),
            family(
                    "joined windows",
                    RETAIN,
                    "select w.id, w.window_start, e.amount from <<events>> w join events e on e.id = w.id + {n}",
                    "select e.id, w.window_end from events e left join <<ticks>> w on w.kind = e.kind and e.id < {n}",
                    "select * from <<(select e.id, e.amount, f.{time} from events e join events f on f.id = e.id + 1)>> w"),
            family(
                    "windows that are read again",
                    REREAD,
                    "select window_start, bit_or(id) from <<events>> where {filter} group by 1",
                    "select id, window_end, rank() over (partition by window_start order by amount) from <<large_sales>>"),
            family("window rows of a keyless table", RETAIN, "select * from <<ticks>>"));

    static final List<QueryFamily> EACH_UNIT =
            Framing.UNITS.stream().flatMap(WindowFamilies::inUnit).toList();

    static final List<QueryFamily> ALL = Stream.of(SHAPES, EACH_UNIT, JpaWindowFamilies.ALL)
            .flatMap(List::stream)
            .toList();

    private WindowFamilies() {}

    static OracleQuery<Row> query(String text, Framing framing, Dice dice) {
        Template template = new Template(dice);
        String filled = template.fill(
                text, slot -> slot.equals("time") ? framing.column() : template.condition(() -> comparison(dice)));
        String live = WINDOW.matcher(filled)
                .replaceAll(use -> Matcher.quoteReplacement(
                        framing.call(use.group(1), dice) + (use.group(2) == null ? "" : " w")));
        String plain = WINDOW.matcher(filled)
                .replaceAll(use -> Matcher.quoteReplacement(
                        framing.plain(use.group(1)) + " " + (use.group(2) == null ? use.group(1) : "w")));
        return OracleQuery.sql(live, withVirtualTables(plain), template.binds());
    }

    private static Stream<QueryFamily> inUnit(ChronoUnit unit) {
        Function<Dice, Framing> zoned = dice -> Framing.of(dice, Framing.INSTANTS, unit, true);
        Function<Dice, Framing> zoneless =
                dice -> Framing.of(dice, dice.pick(Framing.INSTANTS, "noted", "booked"), unit, false);
        return Stream.of(
                family(unit + " in a zone", MATCH, zoned, ROWS),
                family(unit + " without a zone", FOLD, zoneless, GROUPS));
    }

    private static QueryFamily family(String name, Tier tier, String... templates) {
        return family(name, tier, Framing::any, templates);
    }

    private static QueryFamily family(String name, Tier tier, Function<Dice, Framing> framing, String... templates) {
        return new QueryFamily(name, tier, (dice, database) -> query(dice.pick(templates), framing.apply(dice), dice));
    }

    private static String withVirtualTables(String statements) {
        int last = statements.lastIndexOf(';') + 1;
        return PLAIN_VIEWS + INTO.matcher(statements.substring(0, last)).replaceAll(", $2 as ($1 $3)")
                + " select * from (" + statements.substring(last) + ") result";
    }

    private static String comparison(Dice dice) {
        return dice.pick(
                "kind = 'sale'",
                "kind is not null",
                "amount > {n} * 8",
                "id % 3 <> {n} % 3",
                "id between {n} and 40",
                "happened >= '2025-01-01 00:00Z'",
                "booked < '2025-10-26'");
    }
}
