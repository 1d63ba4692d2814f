package io.rowcast.spring.internal.listener;

import io.rowcast.Change;
import io.rowcast.ChangeBatch;
import io.rowcast.RowcastException;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.definition.Durability;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.delivery.Recipient;
import io.rowcast.spring.internal.ledger.Outlets;
import io.rowcast.spring.internal.live.Declared;
import io.rowcast.spring.internal.live.Hub;
import io.rowcast.spring.internal.mapping.MappableQuery;
import io.rowcast.spring.internal.mapping.RowMapper;
import io.rowcast.spring.internal.plan.Plan;
import io.rowcast.spring.internal.plan.Planner;
import io.rowcast.spring.internal.setup.OldRowNeeds;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.source.Capture;
import io.rowcast.spring.internal.source.SourceDatabase;
import io.rowcast.spring.internal.source.Subscribers;
import io.rowcast.spring.internal.source.TableNeeds;
import io.rowcast.spring.internal.source.TransactionSink;
import io.rowcast.spring.internal.store.database.StoreException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.core.ResolvableType;

/** The subscriptions that an application context declares. Each start compiles them anew, for the catalog it is given. */
public final class DeclaredSubscribers implements Subscribers {

    private final ConfigurableApplicationContext context;
    private final Hub hub;
    private final List<Declaration> configured;
    private List<Declared> planned = List.of();

    public DeclaredSubscribers(ConfigurableApplicationContext context, Hub hub) {
        this.context = context;
        this.hub = hub;
        this.configured = ConfiguredSubscriptions.read(context.getEnvironment());
    }

    @Override
    public boolean isEmpty() {
        return declarations().isEmpty();
    }

    @Override
    public TableNeeds plan(SourceDatabase database) {
        Planner planner = hub.prepare(database);
        Map<String, Declaration> byId = new HashMap<>();
        List<Declared> all = new ArrayList<>();
        Set<Table> tables = new LinkedHashSet<>();
        Set<Table> withOldKeys = new LinkedHashSet<>();
        Set<Table> withFullOldRows = new LinkedHashSet<>();
        boolean complete = true;
        for (Declaration declaration : declarations()) {
            try {
                reserveIds(declaration, byId);
                Declared declared = compile(declaration, planner);
                all.add(declared);
                tables.addAll(declared.plan().description().tables());
                withFullOldRows.addAll(hub.needingFullOldRows(declared.plan()));
                if (!declaration.annotation().allowReread()) {
                    withOldKeys.addAll(declared.plan().description().tables());
                }
            } catch (RuntimeException e) {
                if (!hub.setsAside(declaration.id(), e)) {
                    throw new InvalidSubscriptionException(declaration, e);
                }
                complete = false;
            }
        }
        if (complete) {
            requireTopics(all);
        }
        planned = all;
        return hub.withStored(tables, new OldRowNeeds(withFullOldRows, withOldKeys), planner);
    }

    @Override
    public Set<Table> absentTables() {
        return hub.absentTables();
    }

    @Override
    public SetupException completed(SetupException failure, SourceDatabase database) {
        try {
            if (planned.stream().anyMatch(one -> one.durability() != null)) {
                hub.stores(database).verify();
            }
        } catch (SetupException also) {
            return failure.and(also);
        } catch (StoreException e) {
            failure.addSuppressed(e);
        }
        return failure;
    }

    @Override
    public void start(Capture capture) {
        hub.start(capture, planned);
    }

    @Override
    public void awaitStarts() {
        hub.awaitStarts();
    }

    @Override
    public boolean storesPosition() {
        return hub.storesPosition();
    }

    @Override
    public void restartIs(Restart state) {
        hub.restartIs(state);
    }

    @Override
    public TransactionSink sink() {
        return hub.sink();
    }

    @Override
    public void stop(Duration timeout) {
        hub.stop(timeout);
    }

    private List<Declaration> declarations() {
        List<Declaration> all = new ArrayList<>(DeclarationScanner.scan(context.getBeanFactory()));
        all.addAll(configured);
        return all;
    }

    /** Kafka options that nothing uses are a typo, by which messages would silently take another form. */
    private void requireTopics(List<Declared> all) {
        Outlets outlets = context.getBeanProvider(Outlets.class).getIfAvailable();
        Set<String> unused = new TreeSet<>(outlets == null ? Set.of() : outlets.configured());
        all.stream()
                .filter(one -> one.durability() != null && one.durability().topic() != null)
                .forEach(one -> unused.remove(one.plan().id()));
        if (!unused.isEmpty()) {
            throw new SetupException(
                    "Kafka options are set for " + unused
                            + ", but no declared subscription with a topic has such an id.",
                    "Correct the id, give the subscription a topic, or remove the options.");
        }
    }

    /** Former ids too, or two subscriptions could lay claim to one place. */
    private static void reserveIds(Declaration declaration, Map<String, Declaration> byId) {
        List<String> ids = new ArrayList<>(List.of(declaration.id()));
        ids.addAll(List.of(declaration.annotation().formerIds()));
        for (String id : ids) {
            Declaration other = byId.put(id, declaration);
            if (other != null) {
                boolean present = id.equals(declaration.id()) && id.equals(other.id()) && !other.equals(declaration);
                throw new RowcastException(
                        "DUPLICATE_ID",
                        other.origin()
                                + (present
                                        ? " has the same id"
                                        : " already has '" + id + "' as its id or a former one"),
                        null);
            }
        }
    }

    private Declared compile(Declaration declaration, Planner planner) {
        Durability durability = declaration.durability(context.getEnvironment());
        Outlets outlets = durability != null && durability.topic() != null ? Hub.outlets(context) : null;
        Method method = declaration.listener();
        ListenerMethod listener = method == null ? null : new ListenerMethod(declaration, method, context);
        Optional<ResolvableType> asked = listener == null ? Optional.empty() : listener.rowType();
        MappableQuery query = new DeclaredQueries(context.getBeanFactory(), context.getEnvironment())
                .resolve(declaration, asked.orElse(ResolvableType.NONE).toClass());
        Plan plan = plan(declaration, query, planner);
        if (outlets != null) {
            outlets.check(plan.id(), plan.description().columns());
        }
        ResolvableType rowType = asked.orElseGet(query::naturalType);
        RowMapper mapper = plan.mapper(rowType);
        Recipient recipient;
        if (listener == null) {
            recipient = new Recipient(
                    plan.id(), mapper, plan.width(), events(Change.class, rowType), events(ChangeBatch.class, rowType));
        } else if (durability == null) {
            recipient = listener.recipient(plan.id(), mapper, plan.width());
        } else {
            recipient = listener.durableRecipient(plan.id(), mapper, plan.width(), hub.sharedDataSource());
        }
        ListenerObserver observer =
                context.getBeanProvider(ListenerObserver.class).getIfUnique();
        if (observer != null && (durability == null || durability.topic() == null)) {
            recipient = ListenerObserver.attach(observer, recipient, rowType.toClass());
        }
        if (declaration.annotation().collapse()) {
            if (durability == null || recipient.changes() != null) {
                throw Declaration.invalid("collapse is for a method that takes a ChangeBatch, with the scope CLUSTER");
            }
            recipient = recipient.collapsing();
        }
        return new Declared(plan, recipient, durability);
    }

    private Plan plan(Declaration declaration, MappableQuery query, Planner planner) {
        Options options = declaration.options(context.getEnvironment());
        try {
            return planner.plan(declaration.id(), query, options, hub.startDeadline());
        } catch (RowcastException e) {
            String remedy = e.code().equals(Planner.NEEDS_REREAD) ? ". " + declaration.howToAllowReread() : "";
            // The user may never have seen the SQL, if Hibernate wrote it.
            throw new RowcastException(
                    e.code(),
                    e.detail() + remedy + ". The SQL is: " + query.query().sql(),
                    e);
        }
    }

    /** The event carries its row type, which is how {@code Change<Order>} finds only its own listeners. */
    private <T> Recipient.Receiver<T> events(Class<?> payload, ResolvableType rowType) {
        ResolvableType type = ResolvableType.forClassWithGenerics(payload, rowType);
        return value -> context.publishEvent(new PayloadApplicationEvent<>(context, value, type));
    }
}
