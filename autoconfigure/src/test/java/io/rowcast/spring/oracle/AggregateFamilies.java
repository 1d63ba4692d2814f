package io.rowcast.spring.oracle;

import static io.rowcast.Tier.FOLD;
import static io.rowcast.Tier.REREAD;
import static io.rowcast.Tier.RETAIN;

import io.rowcast.Tier;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Families of aggregates, for {@link SampleWorkload}. {@link #slot} says what their templates' slots become. */
final class AggregateFamilies {

    private static final List<String> FUNCTIONS =
            List.of("count", "sum", "avg", "var_pop", "var_samp", "variance", "stddev_pop", "stddev_samp", "stddev");

    private static final List<QueryFamily> SHAPES = List.of(
            family("count", FOLD, "select count(*) from samples where {filter}", "select count(1) from samples"),
            family(
                    "count of any type",
                    FOLD,
                    "select count(site), count(valid), count(taken), count(nullif(kind, {n})) from samples where {filter}"),
            family("several", FOLD, "select {aggregate}, {aggregate}, {aggregate} from samples where {filter}"),
            family(
                    "few rows or none",
                    FOLD,
                    "select count(*), {aggregate}, {aggregate}, {aggregate} from samples where id in ({n}, {n})"),
            family(
                    "over expressions",
                    FOLD,
                    "select {function}({expression}), {function}({expression}) from samples where {filter}",
                    "select kind, {function}({expression}), {function}({expression}) from samples group by kind"),
            family(
                    "FILTER",
                    FOLD,
                    "select count(*) filter (where {filter}), {aggregate} filter (where {filter}), {aggregate} from samples",
                    "select site, {aggregate} filter (where valid), count(*) filter (where {filter}) from samples group by 1"),
            family(
                    "FILTER that guards its argument",
                    FOLD,
                    "select site, {function}(price / kind) filter (where kind <> 0) from samples group by site"),
            family(
                    "group by columns",
                    FOLD,
                    "select site, kind, valid, {aggregate} from samples where {filter} group by site, kind, valid",
                    "select {aggregate}, s.kind, site from samples s where {filter} group by s.site, kind",
                    "select id, site, {aggregate} from samples where {filter} group by id"),
            family(
                    "group by expressions",
                    FOLD,
                    "select date_trunc('day', taken), {aggregate} from samples group by date_trunc('day', taken)",
                    "select kind % 2 + 1, lower(site), {aggregate} from samples group by kind % 2, lower(site)",
                    "select taken::date as taken_on, {aggregate} from samples where {filter} group by taken_on"),
            family(
                    "group by ordinals",
                    FOLD,
                    "select id / {n}, price > {n}, {aggregate} from samples where {filter} group by 1, 2",
                    "select {aggregate}, date_trunc('hour', taken), coalesce(site, 'none') from samples group by 3, 2"),
            family(
                    "keys that are not selected",
                    FOLD,
                    "select count(*) from samples where {filter} group by kind, site",
                    "select valid, {aggregate} from samples group by valid, kind"),
            family(
                    "groups without an aggregate",
                    FOLD,
                    "select site, kind from samples where {filter} group by site, kind",
                    "select kind from samples group by kind, site having count(*) > 1"),
            family(
                    "keys that are not finite",
                    FOLD,
                    "select trim_scale(wild_numeric), count(*) from samples group by wild_numeric",
                    "select abs(wild_wide), {aggregate} from samples group by wild_wide"),
            new QueryFamily(
                    "equal keys that print differently",
                    FOLD,
                    (dice, database) -> OracleQuery.sql(
                            "select grade, count(*) from samples group by grade",
                            "select array_agg(grade) as " + Answers.ANY_OF + ", count(*) from samples group by grade",
                            List.of())),
            family(
                    "HAVING",
                    FOLD,
                    "select site, kind, {aggregate} from samples group by site, kind having {having}",
                    "select kind, count(*) from samples where {filter} group by kind having {having} or kind is null"),
            family(
                    "HAVING without groups",
                    FOLD,
                    "select {aggregate} from samples where {filter} having count(*) % 2 = 0",
                    "select 'few' as verdict from samples where id < {n} having count(*) < 3"),
            family(
                    "expressions over results",
                    FOLD,
                    "select sum(price) / nullif(count(*), 0), coalesce(sum(whole), 0) + {n} from samples where {filter}",
                    "select site, round(avg(loose), 2), sum(big) - sum(small), count(*) * {n} from samples group by site",
                    "select kind + count(*), stddev(price) / nullif(avg(price), 0), sum(loose)::text from samples group by kind"),
            family(
                    "results that hide a move",
                    FOLD,
                    "select site, count(*) > {n} as busy, sign(sum(price)) from samples group by site",
                    "select case when count(*) % 3 = 0 then 'even' end from samples"),
            family(
                    "over a subquery or a CTE",
                    FOLD,
                    "select k, {function}(v) from (select kind as k, {expression} as v from samples where {filter}) s group by k",
                    "with chosen as (select * from samples where {filter}) select site, {aggregate} from chosen group by 1"),
            family(
                    "equal queries",
                    FOLD,
                    "select site, kind, count(*), avg(loose) from samples where valid and id > 3 group by site, kind",
                    "SELECT site, kind, COUNT(*), AVG(s.loose) FROM samples s WHERE 3 < id AND valid GROUP BY 1, 2"),
            family(
                    "beside what is not folded",
                    RETAIN,
                    "select id, {aggregate}, max(price) from samples where {filter} group by id",
                    "select kind, site, {aggregate}, count(distinct small) from samples group by kind, site"),
            family(
                    "beside what is not retained",
                    REREAD,
                    "select kind, {aggregate}, bit_or(small) from samples group by kind"),
            family(
                    "extremes of each type",
                    RETAIN,
                    "select kind, min(price), max(big), min(taken), max(wild_wide), count(distinct grade) from samples where {filter} group by kind"),
            family("many groups read again", REREAD, "select id, {aggregate}, bit_or(small) from samples group by id"),
            family("ordered", RETAIN, "select id % 30, {aggregate} from samples group by 1 order by 1 limit 20"));

    private AggregateFamilies() {}

    static List<QueryFamily> all() {
        List<QueryFamily> families = new ArrayList<>(SHAPES);
        numbers().forEach(column -> {
            String calls =
                    FUNCTIONS.stream().map(name -> name + "(" + column + ")").collect(Collectors.joining(", "));
            families.add(family(
                    "every aggregate of " + column,
                    FOLD,
                    "select " + calls + " from samples where {filter}",
                    "select kind, " + calls + " from samples group by kind",
                    "select site, kind, " + calls + " from samples group by site, kind"));
        });
        return families;
    }

    private static List<String> numbers() {
        return Stream.concat(SampleWorkload.EXACT.stream(), SampleWorkload.FLOATS.stream())
                .toList();
    }

    private static QueryFamily family(String name, Tier tier, String... templates) {
        return new QueryFamily(name, tier, (dice, database) -> {
            Template template = new Template(dice);
            String text = template.fill(dice.pick(templates), slot -> slot(slot, template, dice));
            return OracleQuery.sql(text, template.binds());
        });
    }

    /** No expression can fail, and no condition is on a total of floats, which could fall either way. */
    private static String slot(String name, Template template, Dice dice) {
        return switch (name) {
            case "function" -> dice.pick(FUNCTIONS);
            case "aggregate" -> "{function}(" + dice.pick(numbers()) + ")";
            case "expression" ->
                dice.pick(
                        "price * kind",
                        "whole::bigint * small",
                        "big::numeric * big",
                        "loose / {n}",
                        "loose - wild_numeric",
                        "wild_wide * kind",
                        "single + wide",
                        "small / {n}",
                        "coalesce(price, {n})",
                        "case when valid then loose else 0.000 end",
                        "length(site)",
                        "valid::int",
                        "extract(hour from taken)");
            case "having" ->
                dice.pick(
                        "count(*) >= {n} / 2",
                        "count(*) % 2 = 1",
                        "sum(price) > {n} * 20",
                        "avg(small) between 0 and {n} * 10",
                        "sum(big) > 9223372036854775807",
                        "sum(wild_numeric) <> 'NaN'",
                        "var_samp(loose) is null",
                        "count(*) filter (where valid) > count(*) / 2");
            case "filter" -> template.condition(() -> comparison(dice));
            default -> throw new IllegalArgumentException(name);
        };
    }

    private static String comparison(Dice dice) {
        return dice.pick(
                "valid",
                "site = 'north'",
                "site is not null",
                "kind = {n} % 5",
                "kind in (0, 1, {n})",
                "id > {n} * 4",
                "price < {n} * 10",
                "loose between {n} and 80",
                "wild_wide > {n}",
                "taken >= '2025-03-09 12:00Z'");
    }
}
