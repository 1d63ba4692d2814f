package io.rowcast.spring.oracle;

import static io.rowcast.Tier.FOLD;
import static io.rowcast.Tier.MATCH;
import static io.rowcast.Tier.RETAIN;

import io.rowcast.Row;
import io.rowcast.Tier;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.Window;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.CriteriaQuery;
import jakarta.persistence.criteria.Expression;
import jakarta.persistence.criteria.Root;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Families of windows in Criteria queries. Hibernate cannot run these, so plain SQL gives the expected answers. */
final class JpaWindowFamilies {

    static final List<QueryFamily> ALL = List.of(
            family("Criteria window rows", MATCH, "amount", "", (query, amount, bounds, cb) -> amount),
            family("Criteria window groups", FOLD, "sum(amount)", " group by 1, 2", (query, amount, bounds, cb) -> {
                query.groupBy(bounds.start(), bounds.end());
                return cb.sum(amount);
            }),
            family("Criteria window with max", RETAIN, "max(amount)", " group by 1, 2", (query, amount, bounds, cb) -> {
                query.groupBy(bounds.start(), bounds.end());
                return cb.max(amount);
            }));

    private JpaWindowFamilies() {}

    private static QueryFamily family(String name, Tier tier, String value, String grouping, Shape shape) {
        return new QueryFamily(name, tier, (dice, database) -> {
            Framing framing =
                    Framing.of(dice, dice.pick(Framing.INSTANTS, "noted"), dice.pick(Framing.UNITS), dice.oneIn(2));
            int least = dice.between(2, 20);
            CriteriaBuilder cb = database.jpa().getCriteriaBuilder();
            CriteriaQuery<Framed> query = cb.createQuery(Framed.class);
            Root<Event> event = query.from(Event.class);
            Window.Bounds<Object> bounds = window(framing).over(cb, event.get(framing.column()));
            Expression<BigDecimal> selected = shape.apply(query, event.get("amount"), bounds, cb);
            query.select(cb.construct(Framed.class, bounds.start(), bounds.end(), selected))
                    .where(cb.ge(event.get("id"), least));
            OracleQuery<Row> plain = OracleQuery.sql(
                    "select window_start, window_end, %s from %s w where id >= ?%s"
                            .formatted(value, framing.plain("events"), grouping),
                    List.of(least));
            return new OracleQuery<>(
                    LiveQuery.of(query),
                    OracleQuery::components,
                    plain.answer()
                            .andThen(rows -> rows.stream()
                                    .map(JpaWindowFamilies::asHibernateReads)
                                    .toList()),
                    plain.invariant());
        });
    }

    /** A {@code LocalDateTime} passes through a {@code Timestamp}, which moves a time that the JVM's zone skips. */
    static List<@Nullable Object> asHibernateReads(List<@Nullable Object> row) {
        return row.stream()
                .map(cell -> cell instanceof LocalDateTime wall
                        ? Timestamp.valueOf(wall).toLocalDateTime()
                        : cell)
                .toList();
    }

    private static Window window(Framing framing) {
        long hop = framing.hop().count();
        long size = framing.size().count();
        Window window;
        if (framing.hop().inMonths()) {
            Period months = Period.ofMonths((int) size);
            window = hop == size ? Window.tumble(months) : Window.hop(Period.ofMonths((int) hop), months);
        } else {
            Duration seconds = Duration.ofSeconds(size);
            window = hop == size ? Window.tumble(seconds) : Window.hop(Duration.ofSeconds(hop), seconds);
        }
        return framing.zone() == null ? window : window.inZone(ZoneId.of(framing.zone()));
    }

    private interface Shape {
        /** Gives the value to select beside the bounds. */
        Expression<BigDecimal> apply(
                CriteriaQuery<Framed> query,
                Expression<BigDecimal> amount,
                Window.Bounds<?> bounds,
                CriteriaBuilder cb);
    }

    record Framed(Object opens, Object closes, @Nullable BigDecimal amount) {}
}
