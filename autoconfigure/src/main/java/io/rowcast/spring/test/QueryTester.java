package io.rowcast.spring.test;

import io.rowcast.RowcastException;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.RowChange;
import io.rowcast.spring.LiveQuery;
import io.rowcast.spring.internal.definition.Definition;
import io.rowcast.spring.internal.definition.QueryForm;
import io.rowcast.spring.internal.plan.OfflineQuery;
import jakarta.persistence.EntityManagerFactory;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.support.StaticListableBeanFactory;

/**
 * Follows queries over made-up rows, with Rowcast's own engine and neither a database nor an application context. The tables
 * start empty. Make one for each test. Not thread-safe.
 *
 * <pre>{@code
 * QueryTester shop = QueryTester.fromEntities(Order.class);
 * TestSubscription<Order> paid = shop.subscribe(LiveQuery.of(Order.class, Orders.paid()));
 * shop.insert("orders", Map.of("id", 7, "status", "NEW"));
 * shop.update("orders", Map.of("id", 7, "status", "PAID"));
 * paid.assertChanges().mapping(Order::getId).hasInserted(7L).hasNoOthers();
 * }</pre>
 *
 * <p>A row is a map from the names of columns to their values: null, a Java value that fits the column without loss, or the
 * database's text for one. Each write is a transaction, unless it is made {@link #inTransaction}. Defaults, triggers, cascades and
 * constraints other than the primary key play no part. An unknown table or a wrong value is a {@link RowcastException}, and an
 * unknown column or a wrong key an {@link IllegalArgumentException}.
 */
public final class QueryTester {

    private final Catalog catalog;
    private final @Nullable EntityManagerFactory entities;
    private final MadeUpTables tables;
    private final List<OfflineSubscription> subscriptions = new ArrayList<>();
    private @Nullable List<RowChange> open;
    private @Nullable Instant time;
    private boolean written;

    private QueryTester(Catalog catalog, @Nullable EntityManagerFactory entities) {
        this.catalog = catalog;
        this.entities = entities;
        this.tables = new MadeUpTables(catalog);
    }

    /** With the tables that Hibernate would create on PostgreSQL, under Spring Boot's default naming. */
    public static QueryTester fromEntities(Class<?>... entities) {
        if (entities.length == 0) {
            throw new IllegalArgumentException("At least one entity class is needed. For SQL alone, use fromDdl");
        }
        OfflineEntities unit = OfflineEntities.of("postgresql", entities);
        return new QueryTester(Catalog.fromDdl(unit.ddl()), unit.factory());
    }

    /**
     * With the tables of a PostgreSQL script, such as a migration.
     *
     * @param entities needed only for Criteria, and for rows that are entities
     */
    public static QueryTester fromDdl(String ddl, Class<?>... entities) {
        return of(Catalog.fromDdl(ddl), entities);
    }

    /** As {@link #fromDdl}, for a catalog of any dialect, with its views and its time zone. */
    public static QueryTester of(Catalog catalog, Class<?>... entities) {
        return new QueryTester(
                catalog,
                entities.length == 0
                        ? null
                        : OfflineEntities.of(catalog.dialectName(), entities).factory());
    }

    /**
     * For building Criteria queries. It has no connection, and other tests share it, so do not close it.
     *
     * @throws IllegalStateException if there are no entities
     */
    public EntityManagerFactory entityManagerFactory() {
        if (entities == null) {
            throw new IllegalStateException("This QueryTester was made without entity classes, which Criteria need");
        }
        return entities;
    }

    /**
     * Follows a query.
     *
     * @throws RowcastException if it is wrong, has a caller, or needs REREAD
     * @throws IllegalStateException after the first write
     */
    public <T> TestSubscription<T> subscribe(LiveQuery<T> query) {
        if (written || open != null) {
            throw new IllegalStateException("No database can give a snapshot, so subscribe before the first write."
                    + " To pass over the changes of a test's set-up, call awaitChanges() after it");
        }
        StaticListableBeanFactory beans = new StaticListableBeanFactory();
        if (entities != null || !(Definition.of(query).form() instanceof QueryForm.Sql)) {
            beans.addBean("entities", entityManagerFactory());
        }
        OfflineQuery planned = OfflineQuery.of(query, beans, catalog);
        Recording<T> recording = new Recording<>();
        OfflineSubscription subscription = new OfflineSubscription(catalog, planned, recording);
        if (time != null) {
            subscription.advanceTime(time);
        }
        subscriptions.add(subscription);
        return new TestSubscription<>(recording, subscription::requireExact, planned::sql);
    }

    /** Adds a row. A column that it leaves out is NULL, or computed if it is generated. */
    public QueryTester insert(String table, Map<String, ?> row) {
        return write(() -> tables.insert(table, row));
    }

    /** Sets the given columns of the row whose primary key is among them. To change a key, delete the row and insert it. */
    public QueryTester update(String table, Map<String, ?> keyAndValues) {
        return write(() -> tables.update(table, keyAndValues));
    }

    /** Removes the row with this primary key. */
    public QueryTester delete(String table, Map<String, ?> key) {
        return write(() -> tables.delete(table, key));
    }

    /** Commits the action's writes together, so that subscriptions get their net effect. If it throws, they are undone. */
    public QueryTester inTransaction(Runnable writes) {
        if (open != null) {
            writes.run();
            return this;
        }
        List<RowChange> changes = new ArrayList<>();
        open = changes;
        try {
            writes.run();
            tables.commit();
        } finally {
            tables.rollBack();
            open = null;
        }
        written |= !changes.isEmpty();
        subscriptions.forEach(subscription -> subscription.commit(changes));
        return this;
    }

    /**
     * Closes and expires the windows that are due at this time. Before the first call, none is.
     *
     * @throws IllegalArgumentException if an earlier call gave a later time
     */
    public QueryTester advanceTimeTo(Instant now) {
        if (time != null && now.isBefore(time)) {
            throw new IllegalArgumentException(
                    "The time cannot go back from " + time + " to " + now + ", since no window reopens");
        }
        time = now;
        subscriptions.forEach(subscription -> subscription.advanceTime(now));
        return this;
    }

    private QueryTester write(Supplier<RowChange> change) {
        if (open == null) {
            return inTransaction(() -> write(change));
        }
        open.add(change.get());
        return this;
    }
}
