package io.rowcast.spring;

import io.rowcast.Caller;
import io.rowcast.Change;
import io.rowcast.Row;
import io.rowcast.engine.Query;
import io.rowcast.spring.internal.definition.Definition;
import io.rowcast.spring.internal.definition.Durability;
import io.rowcast.spring.internal.definition.Eviction;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.definition.Page;
import io.rowcast.spring.internal.definition.QueryForm;
import jakarta.persistence.criteria.CriteriaQuery;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.domain.PredicateSpecification;
import org.springframework.data.jpa.domain.Specification;

/**
 * A query to subscribe to, and its options. Immutable. The query is translated and checked when it is subscribed to.
 *
 * @param <T> the type of a result row
 */
public final class LiveQuery<T> {
    static {
        Definition.readWith(query -> ((LiveQuery<?>) query).definition);
    }

    private final Definition definition;

    private LiveQuery(Definition definition) {
        this.definition = definition;
    }

    /** The entities that a specification matches. */
    public static <T> LiveQuery<T> of(Class<T> entityClass, Specification<T> specification) {
        return from(new QueryForm.Filter(
                Objects.requireNonNull(entityClass, "entityClass"),
                Objects.requireNonNull(specification, "specification"),
                Sort.unsorted(),
                Page.ALL));
    }

    /** The entities that a predicate matches. */
    public static <T> LiveQuery<T> of(Class<T> entityClass, PredicateSpecification<T> specification) {
        return of(entityClass, Specification.where(specification));
    }

    /** What a Criteria query selects. It may aggregate, and use a {@link Window}. */
    public static <T> LiveQuery<T> of(CriteriaQuery<T> criteriaQuery) {
        return from(new QueryForm.Criteria(Objects.requireNonNull(criteriaQuery, "criteriaQuery"), Page.ALL));
    }

    /** A SELECT with {@code ?}, {@code $1} or {@code :name} placeholders. Names count in order of first use. */
    public static LiveQuery<Row> sql(String text, @Nullable Object @Nullable ... binds) {
        return from(new QueryForm.Sql(Query.of(text, binds), Map.of()));
    }

    /**
     * Gives a {@code :name} placeholder its value.
     *
     * @throws IllegalStateException unless this is SQL without binds by position
     */
    public LiveQuery<T> bind(String name, @Nullable Object value) {
        if (!(definition.form() instanceof QueryForm.Sql sql)
                || sql.named().size() != sql.query().binds().size()) {
            throw new IllegalStateException("Binds by name go only with SQL that has no binds by position");
        }
        Map<String, @Nullable Object> named = new HashMap<>(sql.named());
        named.put(Objects.requireNonNull(name, "name"), value);
        return with(new QueryForm.Sql(Query.named(sql.query().sql(), named), named));
    }

    /**
     * Orders a specification's rows as a repository would, in place of any order that it sets itself. The order decides which
     * rows a {@link #limit} keeps, and a snapshot comes in it.
     *
     * @throws IllegalStateException unless this is a specification
     */
    public LiveQuery<T> sortBy(Sort sort) {
        Objects.requireNonNull(sort, "sort");
        if (!(definition.form() instanceof QueryForm.Filter filter)) {
            throw new IllegalStateException(
                    "A Sort goes only with a specification. Give a CriteriaQuery its orderBy, and SQL its ORDER BY");
        }
        return with(new QueryForm.Filter(filter.entity(), filter.specification(), sort, filter.page()));
    }

    /**
     * Keeps only the first rows. When one leaves, the next takes its place.
     *
     * @throws IllegalArgumentException unless it is positive or unlimited
     * @throws IllegalStateException if this is SQL
     */
    public LiveQuery<T> limit(Limit limit) {
        Integer most = Objects.requireNonNull(limit, "limit").isLimited() ? limit.max() : null;
        return paged(page -> new Page(page.offset(), most));
    }

    /**
     * Leaves out the first rows.
     *
     * @throws IllegalArgumentException if it is negative
     * @throws IllegalStateException if this is SQL
     */
    public LiveQuery<T> offset(int rows) {
        return paged(page -> new Page(rows, page.limit()));
    }

    /** Delivers the current rows first. An aggregate does so unasked. */
    public LiveQuery<T> withSnapshot() {
        return with(definition.options().withSnapshot(true));
    }

    /**
     * Delivers only what the database would show this caller: its grants and the tables' row security policies apply to the
     * snapshot and to every change.
     */
    public LiveQuery<T> as(Caller caller) {
        return with(definition.options().as(Objects.requireNonNull(caller, "caller")));
    }

    /** Delivers every row, whatever row security hides. A query on a table that has it must say this, or {@link #as}. */
    public LiveQuery<T> asApplication() {
        return with(definition.options().asApplication());
    }

    /** Names the subscription. No two that are open have the same id. Default: a random one. */
    public LiveQuery<T> id(String id) {
        if (id.isBlank()) {
            throw new IllegalArgumentException("A subscription's id must not be blank");
        }
        return new LiveQuery<>(definition.withId(id));
    }

    /**
     * Stores the subscription under this id. It then collects changes until it is deleted, also while nobody takes them and
     * across restarts. Subscribing to the id again claims what it has collected.
     */
    public LiveQuery<T> durable(String id) {
        LiveQuery<T> named = id(id);
        return definition.durability() == null ? new LiveQuery<>(named.definition.with(Durability.PLAIN)) : named;
    }

    /**
     * Sends the results to a Kafka topic, also after a restart, until the subscription is deleted. Subscribe to it with {@link
     * Rowcast#subscribe(LiveQuery)}.
     *
     * @throws IllegalStateException unless {@link #durable} came before
     */
    public LiveQuery<T> topic(String name) {
        if (definition.durability() == null) {
            throw new IllegalStateException("Only a durable subscription has a topic, so durable(id) must come first");
        }
        return new LiveQuery<>(definition.with(new Durability(List.of(), Objects.requireNonNull(name, "name"))));
    }

    /** Delivers only these kinds of change. */
    public LiveQuery<T> on(Change.Kind... kinds) {
        if (kinds.length == 0) {
            throw new IllegalArgumentException("A subscription needs at least one kind of change");
        }
        return with(definition.options().on(List.of(kinds)));
    }

    /** Whether the query may be served by REREAD, which can skip a passing state. Default: true. */
    public LiveQuery<T> allowReread(boolean allowed) {
        return with(definition.options().allowingReread(allowed));
    }

    /**
     * Keeps a window only this long past its end. It then leaves the result, with the cause {@code EXPIRED}. Default: for
     * ever.
     *
     * @throws IllegalArgumentException unless it is between zero and 36,500 days
     */
    public LiveQuery<T> retention(Duration retention) {
        Options options = definition.options();
        return with(options.with(options.eviction().withRetention(Eviction.check("retention", retention))));
    }

    /**
     * Emits each window once, this long past its end. Later changes to it are left out. Default: on every change.
     *
     * @throws IllegalArgumentException unless it is between zero and 36,500 days
     */
    public LiveQuery<T> closeAfter(Duration grace) {
        Options options = definition.options();
        return with(options.with(options.eviction().withCloseAfter(Eviction.check("closeAfter", grace))));
    }

    /**
     * Delivers at most once in this interval, with the net effect of the transactions since the last time. A change after a
     * quiet interval comes at once. It goes with neither {@link #durable} nor {@link #on}. Default: zero, which delivers each
     * transaction.
     *
     * @throws IllegalArgumentException unless it is between zero and one hour
     */
    public LiveQuery<T> throttle(Duration interval) {
        if (interval.isNegative() || interval.compareTo(Duration.ofHours(1)) > 0) {
            throw new IllegalArgumentException("throttle must be between 0s and 1h, but is " + interval);
        }
        return with(definition.options().throttled(interval));
    }

    /**
     * Makes each row an entity, a record, a scalar or a {@link Row}, as for a listener's row type.
     *
     * @throws IllegalStateException after {@link #map}
     */
    public <R> LiveQuery<R> mapTo(Class<R> rowType) {
        if (definition.mapper() != null) {
            throw new IllegalStateException("mapTo reads the query's own rows, so it must come before map");
        }
        return new LiveQuery<>(definition.withRowType(Objects.requireNonNull(rowType, "rowType")));
    }

    /** Makes each row into something else, such as the DTO that a stream is to show. */
    @SuppressWarnings("unchecked") // It is given only values of T.
    public <R> LiveQuery<R> map(Function<? super T, ? extends R> mapper) {
        Objects.requireNonNull(mapper, "mapper");
        return new LiveQuery<>(definition.thenMap((Function<@Nullable Object, @Nullable Object>) mapper));
    }

    private static <T> LiveQuery<T> from(QueryForm form) {
        return new LiveQuery<>(new Definition(form, null, null, null, Options.DEFAULTS, null));
    }

    private LiveQuery<T> paged(UnaryOperator<Page> change) {
        if (definition.form() instanceof QueryForm.Filter filter) {
            return with(new QueryForm.Filter(
                    filter.entity(), filter.specification(), filter.sort(), change.apply(filter.page())));
        }
        if (definition.form() instanceof QueryForm.Criteria criteria) {
            return with(new QueryForm.Criteria(criteria.query(), change.apply(criteria.page())));
        }
        throw new IllegalStateException("SQL has its LIMIT and OFFSET in its text, where they may be placeholders");
    }

    private LiveQuery<T> with(QueryForm form) {
        return new LiveQuery<>(definition.with(form));
    }

    private LiveQuery<T> with(Options options) {
        return new LiveQuery<>(definition.with(options));
    }
}
