package io.rowcast.spring.crash;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.spring.internal.capture.TestDatabase;
import io.rowcast.throwaway.ThrowawayPostgres;
import io.rowcast.throwaway.kafka.ThrowawayKafka;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The victim, its servers and its load. Each blow checks, in the database or the topic, that it fell where it was aimed. */
final class CrashRun implements AutoCloseable {

    private static final int PARTITIONS = 3;
    private static final Predicate<String> SHIPS = sql -> sql.startsWith("insert into shipment");

    private final SplittableRandom random;
    private final CompletableFuture<ThrowawayKafka> starting = CompletableFuture.supplyAsync(ThrowawayKafka::start);
    private final ThrowawayPostgres postgres = ThrowawayPostgres.start(Map.of());
    private final TestDatabase database = new TestDatabase(postgres);
    private final DatabaseProxy proxy = new DatabaseProxy(postgres.port());
    private final ThrowawayKafka kafka = starting.join();
    private final StoreTables store = new StoreTables(database);
    private final Verdict verdict = new Verdict(database);
    /** Ids of messages that the broker had acknowledged at a kill, and the ledger had not. */
    private final List<String> toBeSentAgain = new ArrayList<>();

    private final Lives lives;
    private final Load load;
    private CompletableFuture<Void> broker;
    private int requestsOfAStart = 100;
    private boolean setUp;

    CrashRun(Path folder, SplittableRandom random) throws IOException {
        this.random = random;
        Results.createTables(database);
        broker = CompletableFuture.runAsync(() -> kafka.createTopic(Results.TOPIC, PARTITIONS, Map.of()));
        lives = new Lives(
                folder,
                Victim.class,
                "--spring.datasource.url=" + proxy.url(database.name()),
                "--spring.kafka.bootstrap-servers=" + kafka.bootstrapServers(),
                "--rowcast.source.name=" + database.name());
        load = new Load(database, random.split());
        broker.join();
    }

    void deal(Blow blow) throws Exception {
        switch (blow) {
            case KILL_IN_MIGRATION -> killInMigration();
            case KILL_AFTER_SLOT_CREATION -> killAfterSlotCreation();
            case KILL_IN_FIRST_SNAPSHOT -> killInFirstSnapshot();
            case KILL_IN_START_UP -> killInStartUp();
            case KILL_AT_RANDOM -> killAtRandom();
            case KILL_BEFORE_STORE_TRANSACTION -> killBeforeStoreTransaction();
            case KILL_IN_STORE_TRANSACTION -> killInStoreTransaction();
            case KILL_BEFORE_PUBLISHING -> killBeforePublishing();
            case KILL_BEFORE_RELEASING_THE_SOURCE -> killBeforeReleasingTheSource();
            case KILL_IN_LISTENER_TRANSACTION -> killAtListenerCommit(Trap.Effect.HOLD, 0);
            case KILL_AFTER_LISTENER_COMMIT -> killAtListenerCommit(Trap.Effect.HOLD_ANSWER, 1);
            case KILL_AFTER_BROKER_ACKNOWLEDGEMENT -> killAfterBrokerAcknowledgement();
            case KILL_IN_MERGE -> killInMerge();
            case LOSE_STORE_COMMIT_ANSWER -> loseAnswerToCommitOf(StoreTables::appendsBatches);
            case LOSE_LISTENER_COMMIT_ANSWER -> loseAnswerToCommitOf(SHIPS);
            case RESTART_POSTGRES -> survive(postgres::restart);
            case CRASH_POSTGRES -> survive(postgres::crash);
            case KILL_BROKER -> killBroker();
        }
        assertThat(lives.isAlive()).isNotEqualTo(blow.killsVictim());
        verdict.nothingIsWrong();
    }

    /** Lets the victim catch up, checks everything, and returns the counts. */
    String finish() throws Exception {
        running();
        if (!setUp) {
            kill();
            running();
        }
        broker.join();
        load.stop();
        // Delivery is in order, so whatever comes twice comes before this order does.
        database.execute("insert into orders (region, status, total) values ('last', 'PAID', 1)");
        lives.await(
                "the last shipment",
                () -> number("select count(*) from shipment, orders where id = order_id and region = 'last'") > 0);
        verdict.nothingIsWrong();
        lives.eventually(verdict::nothingIsMissing);
        lives.eventually(() -> verdict.topicIsCurrent(kafka.read(Results.TOPIC)));
        verdict.nothingIsWrong();
        List<ConsumerRecord<String, String>> messages = kafka.read(Results.TOPIC);
        int repeated = verdict.topicIsStrict(messages, PARTITIONS);
        assertThat(toBeSentAgain)
                .allSatisfy(id -> assertThat(messages)
                        .filteredOn(message -> Verdict.header(message, "id").equals(id))
                        .hasSizeGreaterThan(1));
        assertThat(database.query("select relreplident from pg_class where relname in ('region', 'stock')"))
                .containsExactly("d", "d");
        long heardAgain = number("select count(*) - count(distinct id) from heard");
        assertThat(heardAgain).as("redeliveries to the audit").isGreaterThanOrEqualTo(toBeSentAgain.size());
        return "%d transactions, %d shipments, %d batches folded, %d late visits, %d changes heard again, %d messages of which %d repeats; failures: %s"
                .formatted(
                        load.transactions(),
                        shipments(),
                        number("select sum(sequence) from progress"),
                        number("select count(*) from visit where late"),
                        heardAgain,
                        messages.size(),
                        repeated,
                        lives.failures().stream()
                                .collect(Collectors.groupingBy(line -> line.split(" ")[0], Collectors.counting())));
    }

    @Override
    public void close() throws IOException {
        try (postgres;
                kafka;
                proxy;
                lives;
                load) {
            broker.join();
        }
    }

    private void killInMigration() throws IOException {
        startInto(Trap.before(request -> request.follows(sql -> sql.contains("create table"))));
        kill();
        assertThat(lives.wasReady()).isFalse();
    }

    private void killAfterSlotCreation() throws IOException {
        startInto(Trap.after(request -> request.has("pg_create_logical_replication_slot")));
        lives.await(
                "the slot",
                () -> database.slot("confirmed_flush_lsn is not null").contains("t"));
        kill();
        assertThat(lives.wasReady()).isFalse();
    }

    private void killInFirstSnapshot() throws IOException {
        startInto(Trap.before(request -> request.commits(StoreTables::appendsBatches)));
        kill();
        assertThat(number("select sum(sequence) from progress"))
                .as("batches delivered")
                .isZero();
    }

    private void killInStartUp() throws IOException {
        double share = random.nextDouble();
        AtomicInteger left = new AtomicInteger((int) (share * requestsOfAStart));
        startInto(new Trap(Trap.Effect.HOLD, Integer.MAX_VALUE, request -> {
            if (request.has(Request.STREAM)) {
                left.set(0);
            }
            return left.decrementAndGet() < 0;
        }));
        kill();
        assertThat(lives.wasReady()).isFalse();
    }

    private void killAtRandom() throws IOException, InterruptedException {
        running();
        Thread.sleep(random.nextInt(2500));
        kill();
    }

    private void killBeforeStoreTransaction() throws IOException {
        underWay();
        spring(Trap.before(StoreTables::beginsCommit));
        long revision = store.revision();
        lives.await(
                "changes that are sent and not stored",
                () -> database.query("select sent_lsn > '" + store.position() + "' from pg_stat_replication")
                        .contains("t"));
        kill();
        assertThat(store.revision()).isEqualTo(revision);
    }

    private void killInStoreTransaction() throws IOException {
        underWay();
        spring(Trap.before(request -> request.follows(StoreTables::appendsBatches)));
        long revision = store.revision();
        lives.await("the open transaction", () -> store.isBeingWritten(StoreTables.SHARDS));
        kill();
        assertThat(store.revision()).isEqualTo(revision);
    }

    private void killBeforePublishing() throws IOException {
        underWay();
        AtomicLong before = new AtomicLong();
        spring(Trap.after(request -> request.commits(StoreTables::appendsBatches) && note(before, store::revision)));
        kill();
        assertThat(store.revision()).isGreaterThan(before.get());
        assertThat(store.hasUndeliveredBatches()).isTrue();
    }

    private void killBeforeReleasingTheSource() throws IOException {
        underWay();
        spring(Trap.before(request -> request.sql().equals(Request.RELEASE)));
        String unreleased = "select count(*) from progress, pg_replication_slots where position > confirmed_flush_lsn";
        lives.await("a delivery past the slot's position", () -> number(unreleased) > 0);
        kill();
        assertThat(number(unreleased)).isPositive();
    }

    private void killAtListenerCommit(Trap.Effect effect, int committed) throws IOException {
        running();
        AtomicLong before = new AtomicLong();
        spring(new Trap(effect, 1, request -> request.commits(SHIPS) && note(before, this::shipments)));
        assertThat(store.isBeingWritten("shipment")).isEqualTo(committed == 0);
        kill();
        assertThat(shipments()).isEqualTo(before.get() + committed);
    }

    /** Only the topic and the audit have their cursors moved outside a listener's transaction, one request at a time each. */
    private void killAfterBrokerAcknowledgement() throws IOException {
        broker.join();
        running();
        Trap trap = proxy.set(new Trap(Trap.Effect.HOLD, 2, StoreTables::acknowledgesAlone));
        lives.await("both acknowledgements", () -> trap.sprung() == 2);
        kill();
        toBeSentAgain.add(Verdict.header(
                Collections.max(
                        kafka.read(Results.TOPIC),
                        Comparator.comparingLong(message -> Long.parseLong(Verdict.header(message, "sequence")))),
                "id"));
    }

    /** One is due soon after each start, and otherwise only after hundreds of commits. */
    private void killInMerge() throws IOException {
        Trap trap = Trap.before(StoreTables::endsMerge);
        if (lives.isAlive()) {
            spring(trap);
        } else {
            startInto(trap);
        }
        assertThat(store.isBeingWritten(StoreTables.STATE)).isTrue();
        kill();
    }

    private void loseAnswerToCommitOf(Predicate<String> statement) throws IOException {
        running();
        spring(new Trap(Trap.Effect.LOSE_ANSWER, 1, request -> request.commits(statement)));
        awaitShipmentOfANewOrder();
    }

    private void survive(Outage outage) throws IOException {
        underWay();
        List<String> started = database.query("select pg_postmaster_start_time()");
        outage.run();
        assertThat(database.query("select pg_postmaster_start_time()")).isNotEqualTo(started);
        awaitShipmentOfANewOrder();
    }

    /** The next blows fall while it is down. */
    private void killBroker() throws IOException {
        broker.join();
        underWay();
        kafka.kill();
        broker = CompletableFuture.runAsync(kafka::revive);
    }

    private void running() throws IOException {
        if (lives.isAlive()) {
            return;
        }
        AtomicInteger requests = new AtomicInteger();
        proxy.set(Trap.before(request -> requests.incrementAndGet() < 0));
        start();
        lives.await("the start", lives::wasReady);
        requestsOfAStart = requests.get();
        load.openTill();
        load.setBusy(true);
    }

    /** Once it has made its slot, it may only verify. Then it also follows the tables that log no old rows. */
    private void start() throws IOException {
        if (!setUp && !database.slot("active").isEmpty()) {
            database.execute("alter publication " + database.name() + " add table region, stock");
            setUp = true;
        }
        lives.start("--rowcast.source.setup=" + (setUp ? "verify" : "auto"));
    }

    /** Running, and past the commits that a start makes. */
    private void underWay() throws IOException {
        running();
        long shipped = shipments();
        lives.await("a shipment", () -> shipments() > shipped);
    }

    private void awaitShipmentOfANewOrder() {
        long order = number("insert into orders (region, status, total) values ('r0', 'PAID', 1) returning id");
        lives.await("order " + order, () -> number("select count(*) from shipment where order_id = " + order) > 0);
    }

    private void startInto(Trap trap) throws IOException {
        proxy.set(trap);
        start();
        lives.await("the trap", () -> trap.sprung() > 0);
    }

    private void spring(Trap trap) {
        proxy.set(trap);
        lives.await("the trap", () -> trap.sprung() > 0);
    }

    private void kill() throws IOException {
        lives.kill();
        proxy.set(Trap.none());
        load.setBusy(false);
        if (lives.wasReady()) {
            load.openTill();
        }
    }

    private long shipments() {
        return number("select count(*) from shipment");
    }

    private long number(String sql) {
        return Long.parseLong(database.query(sql).get(0));
    }

    /** For a trap's condition: takes a figure just before the request goes on. */
    private static boolean note(AtomicLong figure, LongSupplier value) {
        figure.set(value.getAsLong());
        return true;
    }

    private interface Outage {
        void run() throws IOException;
    }
}
