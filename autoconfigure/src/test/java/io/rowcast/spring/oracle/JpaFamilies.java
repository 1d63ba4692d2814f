package io.rowcast.spring.oracle;

import static io.rowcast.Tier.MATCH;
import static io.rowcast.Tier.REREAD;

import io.rowcast.Tier;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.CriteriaQuery;
import jakarta.persistence.criteria.Predicate;
import jakarta.persistence.criteria.Root;
import jakarta.persistence.criteria.Subquery;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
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
                            query.select(cb.construct(Estimate.class, task.get("state"), task.get("cost")))));

    static final List<QueryFamily> BEYOND_A_FILTER = List.of(
            new QueryFamily(
                    "Specification with a subquery",
                    REREAD,
                    (dice, database) ->
                            OracleQuery.specification(filter(1, dice).and(JpaFamilies::aboveAverage))),
            criteria(
                    "Criteria group by",
                    REREAD,
                    Load.class,
                    (query, task, cb) -> query.groupBy(task.get("state"))
                            .select(cb.construct(
                                    Load.class,
                                    task.get("state"),
                                    cb.count(task),
                                    cb.sum(task.<BigDecimal>get("cost"))))));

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

    private static Predicate aboveAverage(Root<Task> task, CriteriaQuery<?> query, CriteriaBuilder cb) {
        Subquery<Double> average = query.subquery(Double.class);
        average.select(cb.avg(average.from(Task.class).get("points")));
        return cb.gt(task.get("points"), average);
    }

    private interface Shape<T> {
        void apply(CriteriaQuery<T> query, Root<Task> task, CriteriaBuilder cb);
    }

    record Estimate(@Nullable String state, @Nullable BigDecimal cost) {}

    record Load(
            @Nullable String state, long tasks, @Nullable BigDecimal cost) {}
}
