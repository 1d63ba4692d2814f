package io.rowcast.spring.oracle;

import static io.rowcast.Tier.FOLD;
import static io.rowcast.Tier.MATCH;
import static io.rowcast.Tier.REREAD;
import static io.rowcast.Tier.RETAIN;

import io.rowcast.Tier;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.CriteriaQuery;
import jakarta.persistence.criteria.JoinType;
import jakarta.persistence.criteria.Predicate;
import jakarta.persistence.criteria.Root;
import jakarta.persistence.criteria.Subquery;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.hibernate.query.criteria.HibernateCriteriaBuilder;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.domain.Specification;

/** Families of Specifications and Criteria queries, for {@link TaskWorkload}. Hibernate gives the expected answers. */
final class JpaFamilies {

    static final List<QueryFamily> ONE_TABLE = List.of(
            new QueryFamily("Specification", MATCH, (dice, database) -> OracleQuery.specification(filter(2, dice))),
            criteria(
                    "Criteria projection",
                    MATCH,
                    Estimate.class,
                    (query, task, cb) ->
                            query.select(cb.construct(Estimate.class, task.get("state"), task.get("cost")))),
            criteria(
                    "Criteria totals",
                    FOLD,
                    Effort.class,
                    (query, task, cb) -> query.select(cb.construct(
                            Effort.class,
                            cb.count(task.get("due")),
                            cb.sumAsLong(task.get("points")),
                            cb.avg(task.<BigDecimal>get("cost"))))),
            criteria(
                    "Criteria group by",
                    FOLD,
                    Load.class,
                    (query, task, cb) -> query.groupBy(task.get("state"), task.get("team"))
                            .having(cb.gt(cb.count(task), 1))
                            .select(cb.construct(
                                    Load.class,
                                    task.get("state"),
                                    cb.count(task),
                                    cb.sum(task.<BigDecimal>get("cost"))))),
            jpql(
                    "JPQL totals",
                    Effort.class,
                    "select new %s(count(t), sum(t.points * 2), avg(t.points)) from Task t where t.cost > %d",
                    "select new %s(count(*) filter (where t.points > %d), sum(t.team), stddev_pop(t.cost)) from Task t"),
            jpql(
                    "JPQL group by",
                    Load.class,
                    "select new %s(t.state, count(t), sum(t.cost)) from Task t group by t.state, t.points having count(t) < %d",
                    "select new %s(upper(t.state), count(t.due), sum(t.cost) / %d) from Task t group by upper(t.state)"));

    static final QueryFamily READ_AGAIN = new QueryFamily(
            "Specification with a scalar subquery",
            REREAD,
            (dice, database) -> OracleQuery.specification(filter(1, dice).and(JpaFamilies::aboveAverage)));

    static final List<QueryFamily> RETAINED = List.of(
            new QueryFamily(
                    "Specification with a path",
                    RETAIN,
                    (dice, database) ->
                            OracleQuery.specification(filter(1, dice).and(inRegion(dice)))),
            new QueryFamily(
                    "Specification with EXISTS",
                    RETAIN,
                    (dice, database) ->
                            OracleQuery.specification(filter(1, dice).and(JpaFamilies::hasNorthernTeam))),
            new QueryFamily(
                    "Sort and Limit",
                    RETAIN,
                    (dice, database) -> OracleQuery.first(
                            dice.between(1, 12), sort(dice), dice.oneIn(3) ? inRegion(dice) : filter(1, dice))),
            criteria(
                    "Criteria left join",
                    RETAIN,
                    Estimate.class,
                    (query, task, cb) -> query.distinct(true)
                            .select(cb.construct(
                                    Estimate.class,
                                    task.join("owner", JoinType.LEFT).get("region"),
                                    task.get("cost")))),
            criteria(
                    "Criteria group by with max",
                    RETAIN,
                    Load.class,
                    (query, task, cb) -> query.groupBy(task.get("state"))
                            .select(cb.construct(
                                    Load.class,
                                    task.get("state"),
                                    cb.count(task),
                                    cb.max(task.<BigDecimal>get("cost"))))));

    private JpaFamilies() {}

    private static <T extends Record> QueryFamily criteria(String name, Tier tier, Class<T> type, Shape<T> shape) {
        return new QueryFamily(name, tier, (dice, database) -> {
            CriteriaBuilder cb = database.jpa().getCriteriaBuilder();
            CriteriaQuery<T> query = cb.createQuery(type);
            Root<Task> task = query.from(Task.class);
            shape.apply(query, task, cb);
            return OracleQuery.criteria(query.where(filter(2, dice).toPredicate(task, query, cb)));
        });
    }

    /** Each template takes the record's name and a small number. */
    private static <T extends Record> QueryFamily jpql(String name, Class<T> type, String... templates) {
        return new QueryFamily(name, FOLD, (dice, database) -> {
            String text = dice.pick(templates).formatted(type.getName(), dice.between(2, 8));
            return OracleQuery.criteria(
                    ((HibernateCriteriaBuilder) database.jpa().getCriteriaBuilder()).createQuery(text, type));
        });
    }

    private static Specification<Task> filter(int depth, Dice dice) {
        if (depth == 0 || dice.oneIn(3)) {
            return comparison(dice);
        }
        Specification<Task> left = filter(depth - 1, dice);
        Specification<Task> right = filter(depth - 1, dice);
        Specification<Task> both = dice.oneIn(3) ? left.and(right) : left.or(right);
        return dice.oneIn(4) ? Specification.not(both) : both;
    }

    private static Specification<Task> comparison(Dice dice) {
        String state = dice.pick(TaskWorkload.STATES);
        int number = dice.between(2, 8);
        Instant due = Instant.parse("2030-01-0" + number + "T10:00:00.250Z");
        return dice.pick(List.<Specification<Task>>of(
                (task, query, cb) -> cb.equal(task.get("state"), state),
                (task, query, cb) -> cb.ge(task.get("points"), number),
                (task, query, cb) -> cb.lt(task.get("cost"), BigDecimal.valueOf(number * 10L)),
                (task, query, cb) -> cb.lessThanOrEqualTo(task.get("due"), due),
                (task, query, cb) -> cb.like(task.get("body"), "A%"),
                (task, query, cb) -> task.get("team").in(1, 2, number),
                (task, query, cb) -> task.get("team").isNull()));
    }

    private static Specification<Task> inRegion(Dice dice) {
        String region = dice.pick(TaskWorkload.REGIONS);
        return (task, query, cb) -> cb.notEqual(task.get("owner").get("region"), region);
    }

    private static Sort sort(Dice dice) {
        Sort.Order order = Sort.Order.by(dice.pick("points", "cost", "due", "owner.id"))
                .with(dice.pick(List.of(Sort.Direction.values())))
                .with(dice.pick(List.of(Sort.NullHandling.values())));
        return Sort.by(order, Sort.Order.asc("id"));
    }

    private static Predicate hasNorthernTeam(Root<Task> task, CriteriaQuery<?> query, CriteriaBuilder cb) {
        Subquery<Integer> teams = query.subquery(Integer.class);
        Root<Team> team = teams.from(Team.class);
        return cb.exists(teams.select(team.get("id"))
                .where(cb.equal(team.get("id"), task.get("team")), cb.equal(team.get("region"), "north")));
    }

    private static Predicate aboveAverage(Root<Task> task, CriteriaQuery<?> query, CriteriaBuilder cb) {
        Subquery<Double> average = query.subquery(Double.class);
        average.select(cb.avg(average.from(Task.class).get("points")));
        return cb.gt(task.get("points"), average);
    }

    private interface Shape<T> {
        void apply(CriteriaQuery<T> query, Root<Task> task, CriteriaBuilder cb);
    }

    record Estimate(@Nullable String state, @Nullable BigDecimal cost) {}

    record Effort(
            long tasks, @Nullable Long points, @Nullable Double spread) {}

    record Load(
            @Nullable String state, long tasks, @Nullable BigDecimal cost) {}
}
