package io.rowcast.spring.listeners;

import io.rowcast.spring.model.Sample;
import jakarta.persistence.criteria.Predicate;
import jakarta.persistence.criteria.Root;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hibernate.query.criteria.HibernateCriteriaBuilder;

/** Filters whose values Hibernate binds, where JPQL's literals would be written into the SQL. */
final class CriteriaFilters {

    private CriteriaFilters() {}

    static Map<String, Filter> all() {
        Map<String, Filter> all = new LinkedHashMap<>();
        Instant instant = Instant.parse("2025-01-01T00:00:00Z");
        all.put("and of nothing", (s, cb) -> cb.conjunction());
        all.put("in", (s, cb) -> s.get("ordinal").in(Sample.Colour.RED, Sample.Colour.BLUE));
        all.put("not in nothing", (s, cb) -> s.get("amount").in(List.of()).not());
        all.put("equal to null", (s, cb) -> cb.or(cb.equal(s.get("title"), (Object) null), cb.isTrue(s.get("active"))));
        all.put(
                "optional parameter",
                (s, cb) -> cb.or(cb.isNull(cb.value("zebraS")), cb.equal(s.get("title"), "zebraS")));
        all.put("false", (s, cb) -> cb.isFalse(s.get("approved")));
        all.put("like", (s, cb) -> cb.like(cb.lower(s.get("title")), "%ab%"));
        all.put("like with escape", (s, cb) -> cb.like(s.get("title"), "%!%%", '!'));
        all.put("not ilike", (s, cb) -> cb.notIlike(s.get("title"), "ZEB%"));
        all.put("concat", (s, cb) -> cb.equal(cb.concat(s.get("title"), "!"), "zebraS!"));
        all.put("substring", (s, cb) -> cb.equal(cb.substring(s.get("title"), 2, 2), "eb"));
        all.put("locate", (s, cb) -> cb.gt(cb.locate(s.get("title"), "b", 2), 0));
        all.put("trim", (s, cb) -> cb.equal(cb.trim('z', s.get("title")), "ebraS"));
        all.put("replace", (s, cb) -> cb.equal(cb.replace(s.get("title"), "z", "d"), "debraS"));
        all.put("left", (s, cb) -> cb.equal(cb.left(s.get("title"), 1), "z"));
        all.put("arithmetic", (s, cb) -> cb.gt(cb.sum(cb.prod(s.<Integer>get("amount"), 2), 1), 15));
        all.put("quotient", (s, cb) -> cb.lt(cb.quot(s.get("price"), new BigDecimal("3")), new BigDecimal("6.66")));
        all.put("mod", (s, cb) -> cb.equal(cb.mod(s.get("amount"), 2), 1));
        all.put("round", (s, cb) -> cb.equal(cb.round(s.<BigDecimal>get("price"), 1), new BigDecimal("20.0")));
        all.put("round a double", (s, cb) -> cb.equal(cb.round(s.<Double>get("weight"), 1), 2.5));
        all.put("between", (s, cb) -> cb.between(s.get("placedAt"), instant, instant.plusSeconds(9_000_000)));
        all.put("coalesce", (s, cb) -> cb.equal(cb.coalesce(s.get("amount"), 0), 0));
        all.put("nullif", (s, cb) -> cb.isNull(cb.nullif(s.get("title"), "")));
        all.put(
                "case",
                (s, cb) -> cb.equal(
                        cb.selectCase().when(cb.gt(s.get("amount"), 10), "many").otherwise("few"), "many"));
        all.put(
                "simple case",
                (s, cb) -> cb.equal(
                        cb.selectCase(s.get("named")).when(Sample.Colour.RED, 1).otherwise(2), 1));
        all.put("cast", (s, cb) -> cb.equal(s.get("amount").cast(String.class), "7"));
        all.put("year", (s, cb) -> cb.equal(cb.year(s.get("dueOn")), 2024));
        all.put(
                "plus duration",
                (s, cb) -> cb.greaterThan(cb.addDuration(s.<Instant>get("placedAt"), Duration.ofHours(1)), instant));
        all.put(
                "embeddable",
                (s, cb) -> cb.equal(s.get("address"), new Sample.Address("Oslo", new Sample.Position(1, -1))));
        all.put("embedded attribute", (s, cb) -> cb.equal(s.get("address").get("city"), "Rome"));
        all.put("formula", (s, cb) -> cb.gt(s.get("doubled"), 14));
        all.put("array contains", (s, cb) -> cb.collectionContains(s.get("tags"), "t1"));
        return all;
    }

    interface Filter {

        Predicate of(Root<Sample> sample, HibernateCriteriaBuilder builder);
    }
}
