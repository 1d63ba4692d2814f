package io.rowcast.spring.internal.listener;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.RowcastException;
import io.rowcast.engine.Column;
import io.rowcast.engine.EngineSettings;
import io.rowcast.engine.Query;
import io.rowcast.engine.QueryDescription;
import io.rowcast.engine.Request;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.delivery.Delivery;
import io.rowcast.spring.internal.delivery.DeliverySettings;
import io.rowcast.spring.internal.delivery.Recipient;
import io.rowcast.spring.internal.mapping.MappableQuery;
import io.rowcast.spring.internal.mapping.RowMapper;
import io.rowcast.spring.internal.source.Capture;
import io.rowcast.spring.internal.source.SourceDatabase;
import io.rowcast.spring.internal.source.Subscribers;
import io.rowcast.spring.internal.source.TableNeeds;
import io.rowcast.spring.internal.source.TransactionSink;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadFactory;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.core.ResolvableType;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** The subscriptions that an application context declares. Each start compiles them anew, for the catalog it is given. */
public final class DeclaredSubscribers implements Subscribers {

    private static final Log LOG = LogFactory.getLog(DeclaredSubscribers.class);

    private final ConfigurableApplicationContext context;
    private final EngineSettings engineSettings;
    private final DeliverySettings deliverySettings;
    private volatile @Nullable Delivery delivery;

    public DeclaredSubscribers(
            ConfigurableApplicationContext context, EngineSettings engineSettings, DeliverySettings deliverySettings) {
        this.context = context;
        this.engineSettings = engineSettings;
        this.deliverySettings = deliverySettings;
    }

    @Override
    public boolean isEmpty() {
        return DeclarationScanner.scan(context.getBeanFactory()).isEmpty();
    }

    @Override
    public void start(Capture capture) {}

    @Override
    public TableNeeds plan(SourceDatabase database) {
        boolean generatedColumns = database.generatedColumns();
        SubscriptionEngine engine =
                new SubscriptionEngine(database.catalog(), engineSettings.withKeySecret(database.keySecret()));
        Map<String, Declaration> byId = new HashMap<>();
        List<Recipient> recipients = new ArrayList<>();
        Set<Table> tables = new LinkedHashSet<>();
        for (Declaration declaration : DeclarationScanner.scan(context.getBeanFactory())) {
            try {
                Declaration other = byId.put(declaration.id(), declaration);
                if (other != null) {
                    throw new RowcastException("DUPLICATE_ID", other.origin() + " has the same id", null);
                }
                recipients.add(register(declaration, engine, generatedColumns, tables));
            } catch (RuntimeException e) {
                throw new InvalidSubscriptionException(declaration, e);
            }
        }
        delivery = new Delivery(engine, recipients, context::publishEvent, deliverySettings, threads());
        return new TableNeeds(tables, tables);
    }

    @Override
    public TransactionSink sink() {
        return Objects.requireNonNull(delivery, "Subscribers have not started");
    }

    @Override
    public void stop(Duration timeout) {
        Delivery running = delivery;
        if (running != null) {
            running.stop(timeout);
        }
    }

    private Recipient register(
            Declaration declaration, SubscriptionEngine engine, boolean generatedColumns, Set<Table> tables) {
        Method method = declaration.listener();
        ListenerMethod listener = method == null ? null : new ListenerMethod(declaration, method, context);
        Optional<ResolvableType> asked = listener == null ? Optional.empty() : listener.rowType();
        MappableQuery query = new DeclaredQueries(context.getBeanFactory(), context.getEnvironment())
                .resolve(declaration, asked.orElse(ResolvableType.NONE).toClass());
        QueryDescription description = describe(engine, query.query());
        if (!generatedColumns) {
            refuseGeneratedColumns(description);
        }
        ResolvableType rowType = asked.orElseGet(query::naturalType);
        RowMapper mapper =
                rowType.toClass() == Row.class ? RowMapper.UNMAPPED : query.mapper(rowType, description.columns());

        String id = declaration.id();
        engine.register(Request.of(id, query.query())
                .withId(id)
                .on(declaration.annotation().on()));
        tables.addAll(description.tables());
        LOG.debug("Subscription '" + id + "' is " + description.tier() + " by " + description.access() + ": "
                + query.query().sql());
        int width = description.columns().size();
        return listener == null
                ? new Recipient(id, mapper, width, events(Change.class, rowType), events(ChangeBatch.class, rowType))
                : listener.recipient(id, mapper, width);
    }

    private static QueryDescription describe(SubscriptionEngine engine, Query query) {
        try {
            return engine.describe(query);
        } catch (RowcastException e) {
            // The user may never have seen the SQL, if Hibernate wrote it.
            throw new RowcastException(e.code(), e.detail() + ". The SQL is: " + query.sql(), e);
        }
    }

    private static void refuseGeneratedColumns(QueryDescription description) {
        for (Column column : description.columnsRead()) {
            if (column.generated()) {
                throw new RowcastException(
                        InvalidSubscriptionException.NEEDS_REREAD,
                        "the query reads generated column '" + column.name() + "', which PostgreSQL before 18 leaves"
                                + " out of its change stream. Select the other columns by name, and repeat its"
                                + " expression",
                        null);
            }
        }
    }

    /** The event carries its row type, which is how {@code Change<Order>} finds only its own listeners. */
    private <T> Recipient.Receiver<T> events(Class<?> payload, ResolvableType rowType) {
        ResolvableType type = ResolvableType.forClassWithGenerics(payload, rowType);
        return value -> context.publishEvent(new PayloadApplicationEvent<>(context, value, type));
    }

    private ThreadFactory threads() {
        CustomizableThreadFactory named = new CustomizableThreadFactory("rowcast-delivery-");
        // A listener that ignores its interrupt must not keep the JVM alive.
        named.setDaemon(true);
        return task -> {
            Thread thread = named.newThread(task);
            thread.setContextClassLoader(context.getClassLoader());
            return thread;
        };
    }
}
