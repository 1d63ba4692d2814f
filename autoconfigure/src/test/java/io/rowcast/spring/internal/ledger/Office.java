package io.rowcast.spring.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.micrometer.observation.ObservationRegistry;
import io.rowcast.SubscriptionFailure;
import io.rowcast.engine.BatchWriter;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.Column;
import io.rowcast.engine.Query;
import io.rowcast.engine.RowChange;
import io.rowcast.engine.StoredFormat;
import io.rowcast.engine.SubscriptionEngine;
import io.rowcast.engine.Table;
import io.rowcast.engine.Transaction;
import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.spring.internal.delivery.DeliverySettings;
import io.rowcast.spring.internal.delivery.FailureReporter;
import io.rowcast.spring.internal.delivery.Recipient;
import io.rowcast.spring.internal.delivery.Telemetry;
import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.SetupSettings;
import io.rowcast.spring.internal.setup.postgres.DirectConnections;
import io.rowcast.spring.internal.store.Claimant;
import io.rowcast.spring.internal.store.Head;
import io.rowcast.spring.internal.store.Ledger;
import io.rowcast.spring.internal.store.Segment;
import io.rowcast.spring.internal.store.Store;
import io.rowcast.spring.internal.store.Stores;
import io.rowcast.spring.internal.store.database.StoreException;
import io.rowcast.spring.internal.store.database.StoreSettings;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** Couriers on a real store, to which a test commits changes of one table. */
final class Office implements AutoCloseable {

    static final Duration PATIENCE = Duration.ofSeconds(60);
    static final int ATTEMPTS = 3;
    static final Catalog CATALOG = Catalog.fromDdl("create table item (id int primary key, name text, size int)");
    static final Table ITEM = CATALOG.table("item");
    static final String ALL = "select id, name, size from item";

    private static final Threads THREADS = new Threads(Office.class.getClassLoader());
    private static final StoredFormat FORMAT = new StoredFormat(CATALOG);

    final TestDatabase database = new TestDatabase();
    final HikariDataSource pool = new HikariDataSource();
    final Store store;
    final List<SubscriptionFailure> failures = new CopyOnWriteArrayList<>();

    /** The names of the ledger's methods, as they are called. */
    final List<String> calls = new CopyOnWriteArrayList<>();

    /** Methods whose next call takes effect, and then fails as if the answer had been lost. */
    final Set<String> losingAnswer = ConcurrentHashMap.newKeySet();

    volatile boolean down;

    /** Whether other instances may have taken this one for dead. */
    volatile boolean outOfTouch;

    /** Whether the couriers are not told of commits. */
    boolean muted;

    Couriers couriers;

    private final Map<Long, Long> sequences = new HashMap<>();
    private final Map<Long, AtomicLong> bytes = new ConcurrentHashMap<>();
    private final AtomicLong term = new AtomicLong();
    private Head head;
    private long subscriptions;
    private long position;

    Office() {
        pool.setJdbcUrl(database.url());
        pool.setMinimumIdle(1);
        store = open();
        head = store.claim();
        couriers = newCouriers();
    }

    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(10))
                .atMost(PATIENCE)
                .untilAsserted(assertion);
    }

    static <T> T answer(CompletableFuture<T> future) {
        return future.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
    }

    static String code(Courier courier) {
        SubscriptionFailure failure = courier.failure();
        return failure == null ? "none" : failure.code();
    }

    static RowChange insert(int id, String name) {
        return ITEM.insert(id, name, 0);
    }

    static RowChange rename(int id, String from, String to) {
        return ITEM.update(new Object[] {id, from, 0}, new Object[] {id, to, 0});
    }

    static List<Column> columns(String sql) {
        return new SubscriptionEngine(CATALOG).describe(Query.of(sql)).columns();
    }

    Store open() {
        return new Stores(
                        new StoreSettings(null, null, null, "rowcast", 2, 4, Duration.ofSeconds(20)),
                        new SetupSettings(false, Duration.ofSeconds(5), PATIENCE),
                        database.name(),
                        new DirectConnections(database.url(), Properties::new),
                        THREADS)
                .open();
    }

    long newSubscription() {
        return ++subscriptions;
    }

    ListenerCourier claim(long subscription, Recipient recipient) {
        return couriers.claim(subscription, recipient, columns(ALL), 0, true);
    }

    /** One transaction, as one segment. */
    void commit(long subscription, RowChange... changes) {
        commit(subscription, ALL, List.of(List.of(changes)));
    }

    /** Several transactions, as one segment. */
    void commit(long subscription, String sql, List<List<RowChange>> transactions) {
        SubscriptionEngine engine = new SubscriptionEngine(CATALOG);
        engine.register("test", Query.of(sql));
        long first = last(subscription) + 1;
        BatchWriter writer = FORMAT.batchWriter();
        for (List<RowChange> changes : transactions) {
            engine.dispatch(Transaction.of("0/" + ++position, changes))
                    .batches()
                    .forEach(batch -> writer.add(batch, sequences.merge(subscription, 1L, Long::sum)));
        }
        Segment segment = new Segment(subscription, first, last(subscription), writer.toBytes());
        counted(subscription).addAndGet(segment.payload().length);
        head = store.commit(head, "0/" + position, "test", contents -> contents.append(segment));
        if (!muted) {
            couriers.committed(segment);
        }
    }

    List<ParkedChange> parked(long subscription) {
        return ParkedChange.read(store.ledger(), FORMAT, subscription, "test", 100);
    }

    long last(long subscription) {
        return sequences.getOrDefault(subscription, 0L);
    }

    /** What has been committed, less what the couriers say they have freed. */
    AtomicLong counted(long subscription) {
        return bytes.computeIfAbsent(subscription, any -> new AtomicLong());
    }

    void sync(long subscription, Courier courier) throws InterruptedException {
        assertThat(courier.awaitDelivered(last(subscription), Deadline.after(PATIENCE)))
                .as(() -> "delivered, but " + courier.failure())
                .isTrue();
    }

    void restart() {
        couriers.stop(Deadline.after(PATIENCE));
        head = store.claim();
        couriers = newCouriers();
    }

    /** Ends what a test has left behind, without opening the store again. */
    void reset() {
        down = false;
        outOfTouch = false;
        muted = false;
        losingAnswer.clear();
        couriers.stop(Deadline.after(Duration.ZERO));
        head = store.claim();
        couriers = newCouriers();
        failures.clear();
        calls.clear();
    }

    @Override
    public void close() {
        couriers.stop(Deadline.after(Duration.ZERO));
        store.close();
        pool.close();
        database.close();
    }

    private Couriers newCouriers() {
        Ledger real = store.ledger();
        Ledger watched = (Ledger) Proxy.newProxyInstance(
                Ledger.class.getClassLoader(),
                new Class<?>[] {Ledger.class},
                (proxy, method, arguments) -> call(real, method, arguments));
        return new Couriers(
                watched,
                new Claimant() {
                    @Override
                    public long term() {
                        return outOfTouch ? term.incrementAndGet() : term.get();
                    }
                },
                FORMAT,
                new DeliverySettings(
                        2,
                        16,
                        1 << 20,
                        1000,
                        Duration.ofMillis(2),
                        Duration.ofMillis(20),
                        ATTEMPTS,
                        new Telemetry(ObservationRegistry.NOOP)),
                1 << 20,
                THREADS,
                new FailureReporter(failures::add, THREADS),
                (subscription, freed) -> counted(subscription).addAndGet(-freed),
                new Clearances() {
                    @Override
                    public long discardedThrough(long subscription) {
                        return 0;
                    }

                    @Override
                    public boolean mayDeliver(long subscription) {
                        return true;
                    }
                });
    }

    private Object call(Ledger ledger, Method method, Object[] arguments) throws Throwable {
        calls.add(method.getName());
        if (!down) {
            try {
                Object result = method.invoke(ledger, arguments);
                if (!losingAnswer.remove(method.getName())) {
                    return result;
                }
            } catch (InvocationTargetException e) {
                throw e.getTargetException();
            }
        }
        throw new StoreException(StoreException.Kind.UNAVAILABLE, "the store does not answer", null);
    }
}
