package io.rowcast.spring;

import io.rowcast.Caller;
import io.rowcast.RowcastException;
import java.util.Objects;
import java.util.function.Function;
import org.springframework.data.jpa.domain.Specification;

/**
 * A bean that says which rows of an entity's table a caller may read. It holds wherever a caller's subscription uses that table,
 * in SQL too, and together with the database's policies and grants. A row must pass all the rules of its entity.
 *
 * <pre>{@code
 * @Bean
 * ReadRule<Ticket> ownTickets() {
 *     return ReadRule.of(Ticket.class, caller ->
 *             (ticket, query, cb) -> cb.equal(ticket.get("owner"), caller.settings().get("app.user")));
 * }
 * }</pre>
 *
 * @param <T> the entity
 */
public interface ReadRule<T> {

    /** One that has a single table, and extends no other entity. */
    Class<T> entity();

    /**
     * The rows that a caller may read. It is asked on any thread, when a subscription begins or is restored, so it should depend
     * on the caller alone. It is not asked about an anonymous one, who reads nothing.
     *
     * @return null, or a specification that gives no predicate, refuses the subscription, as any exception does. Say {@link
     *     #allRows()} for every row
     * @throws RowcastException to refuse it with a detail that the caller may see
     */
    Specification<T> rowsOf(Caller caller);

    /** A rule whose {@link #rowsOf} is this function. */
    static <T> ReadRule<T> of(Class<T> entity, Function<Caller, Specification<T>> rows) {
        Objects.requireNonNull(entity, "entity");
        Objects.requireNonNull(rows, "rows");
        return new ReadRule<>() {
            @Override
            public Class<T> entity() {
                return entity;
            }

            @Override
            public Specification<T> rowsOf(Caller caller) {
                return rows.apply(caller);
            }
        };
    }

    /** Every row, for a caller whom the rule does not restrict. */
    static <T> Specification<T> allRows() {
        return (root, query, cb) -> cb.conjunction();
    }

    /** The subscription is served, as if the table were empty. */
    static <T> Specification<T> noRows() {
        return (root, query, cb) -> cb.disjunction();
    }
}
