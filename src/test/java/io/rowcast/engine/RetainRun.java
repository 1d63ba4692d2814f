package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import io.rowcast.engine.ChangeLog.Commit;
import io.rowcast.engine.RetainQuery.Shape;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Interleaves writes, the stream, each step of each read, subscriptions and restarts at random, on one thread. So a seed
 * repeats a run.
 */
final class RetainRun implements ResultListener, AutoCloseable {
    private static final int ROUNDS = 4;
    private static final int STEPS = 130;

    /** What a run has to cope with. */
    enum Hazard {
        PARTIAL_OLD_ROWS,
        FAILING_ROWS,
        QUOTAS,
        LITTLE_ROOM,
        RESTARTS,
        GAPS
    }

    private interface Step {
        void run() throws SQLException;
    }

    /** @param idle whether the engine wanted nothing of the database then */
    private record Checkpoint(int streamed, List<RetainFollower> followers, boolean idle) {}

    private final Random random;
    private final Set<Hazard> hazards;
    private final Set<RetainTable> partial = EnumSet.noneOf(RetainTable.class);
    private final List<RetainQuery> queries;
    private final RetainHistory history;
    private final Catalog catalog;
    private final JdbcReader reader;
    private final EngineSettings settings;
    private final StateInMemory store = new StateInMemory();
    private final Map<String, RetainFollower> followers = new LinkedHashMap<>();
    private final Map<String, Registration> registrations = new HashMap<>();
    private final List<Step> readSteps = new ArrayList<>();
    private final List<String> faults = new ArrayList<>();
    private final Map<String, Integer> seen = new TreeMap<>();
    private SubscriptionEngine engine;
    private Checkpoint checkpoint = new Checkpoint(1, List.of(), true);
    private int streamed = 1;
    private int subscribed;

    RetainRun(long seed, Set<Hazard> hazards, int queryCount) throws SQLException {
        this.random = new Random(
                new SplittableRandom(seed).nextLong() + hazards.toString().hashCode());
        this.hazards = hazards;
        if (hazards.contains(Hazard.PARTIAL_OLD_ROWS)) {
            partial.addAll(RetainTable.IDENTIFIED);
        }
        RetainGenerator generator = new RetainGenerator(random, partial, hazards.contains(Hazard.FAILING_ROWS));
        history = new RetainHistory(random, partial, generator, queryCount);
        queries = history.queries;
        catalog = history.database.catalog();
        reader = new JdbcReader(catalog, history.database.connect(), Duration.ofMinutes(1));
        EngineSettings roomy = EngineSettings.defaults()
                .withBatchSize(25)
                .withKeySecret(new byte[] {1})
                .withPartialOldRows(partial.stream()
                        .map(table -> catalog.table(table.toString()))
                        .toList());
        EngineSettings placed =
                random.nextInt(4) == 0 ? roomy.withStagingBytes(2000).withQueueBytes(2000, 1 << 30) : roomy;
        settings = hazards.contains(Hazard.LITTLE_ROOM)
                ? placed.withRetainedTotalBytes(50_000 + random.nextInt(500_000))
                : placed;
        engine = new SubscriptionEngine(catalog, settings);
    }

    /** Each round ends with everything at rest, and every result equal to the database's. */
    void run() throws SQLException {
        for (int round = 0; round < ROUNDS && faults.isEmpty(); round++) {
            // Among few subscriptions the shared rows have few columns and many gaps.
            int most = round % 2 == 0 ? 4 : queries.size() * 3 / 2;
            while (followers.size() > most) {
                unsubscribe(anyFollower());
            }
            for (int step = 0; step < STEPS; step++) {
                if (followers.size() < most * step * 3 / STEPS && followers.size() < most) {
                    subscribe();
                }
                step();
            }
            settle();
        }
    }

    List<String> faults() {
        return faults;
    }

    /** How often each shape was compared, and each kind of event came about. */
    Map<String, Integer> seen() {
        return seen;
    }

    @Override
    public void close() throws SQLException {
        history.close();
    }

    private void step() throws SQLException {
        switch (random.nextInt(24)) {
            case 0, 1, 2, 3, 4 -> {
                history.write();
                if (random.nextBoolean()) {
                    history.write();
                }
            }
            case 5, 6 -> history.commit();
            case 7, 8, 9 -> stream();
            case 10 -> disturb();
            case 11 -> {
                checkpoint();
                if (random.nextInt(3) == 0) {
                    stream();
                    restart();
                }
            }
            case 12, 13 -> changeSubscriptions();
            case 14 -> engine.publishSnapshots(this);
            case 15, 16, 17 -> startRead();
            default -> {
                int left = 1 + random.nextInt(8);
                while (left > 0 && (continueRead() || startRead())) {
                    left--;
                }
            }
        }
    }

    private void disturb() throws SQLException {
        if (random.nextInt(4) == 0) {
            history.truncate();
        } else if (hazards.contains(Hazard.GAPS) && random.nextInt(4) == 0) {
            streamed = history.size();
            followers.values().stream()
                    .filter(follower -> !follower.isStopped())
                    .forEach(RetainFollower::expectReset);
            engine.resetAll(this);
            count("gap");
        } else if (hazards.contains(Hazard.FAILING_ROWS)) {
            history.spoilOrMend();
        }
    }

    private void changeSubscriptions() {
        if (followers.isEmpty()) {
            return;
        }
        RetainFollower follower = anyFollower();
        if (random.nextInt(3) == 0 || follower.isStopped()) {
            follower.expectReset();
            engine.reset(follower.request.id(), this);
        } else {
            unsubscribe(follower);
        }
    }

    private void subscribe() {
        // Each query has its turn, and some have several subscribers.
        int number = random.nextInt(4) == 0 ? random.nextInt(queries.size()) : subscribed % queries.size();
        RetainQuery query = queries.get(number);
        String id = "s" + subscribed++;
        String state = "query" + number + (random.nextBoolean() ? "" : id);
        Request request = Request.of(id, query.query()).withId(id).withSnapshot();
        if (hazards.contains(Hazard.QUOTAS) && random.nextBoolean()) {
            request = (random.nextInt(3) == 0 ? request : request.allowReread())
                    .withQuota((long) Math.pow(2, 10 + 7 * random.nextDouble()));
            state = "limited" + id;
        }
        if (hazards.contains(Hazard.LITTLE_ROOM)) {
            request = request.allowReread();
        }
        if (hazards.contains(Hazard.RESTARTS)) {
            request = request.durable(state, subscribed);
        }
        try {
            List<Column> columns = engine.describe(request).columns();
            Registration registration = engine.register(request);
            registrations.put(id, registration);
            followers.put(
                    id,
                    new RetainFollower(
                            query,
                            request,
                            state,
                            history.answersTo(query),
                            new StrictFold(row -> history.database.print(row, columns))));
            check(
                    id,
                    follower ->
                            assertThat(engine.describe(follower.request).tier()).isEqualTo(Tier.RETAIN));
        } catch (RowcastException refusal) {
            faults.add(query + "\n  is refused: " + refusal.getMessage());
        }
    }

    private void unsubscribe(RetainFollower follower) {
        followers.remove(follower.request.id());
        engine.unregister(follower.request.id());
    }

    private boolean stream() throws SQLException {
        if (streamed == history.size()) {
            return false;
        }
        Commit commit = history.get(streamed);
        int interrupted = random.nextInt(commit.changes().size() * 4);
        try (OpenTransaction open = engine.begin()) {
            for (RowChange change : commit.changes()) {
                open.add(change);
                if (interrupted-- == 0) {
                    startRead();
                    changeSubscriptions();
                    continueRead();
                    checkpoint();
                }
            }
            open.commit(commit.position(), commit.id(), this);
        }
        streamed++;
        compare(random.nextBoolean() && isIdle());
        return true;
    }

    private boolean startRead() {
        Read read = engine.nextRead();
        if (read == null) {
            return false;
        }
        if (read.starting().isEmpty()) {
            count(read.isReread() ? "re-read" : "read after the snapshot");
        }
        readSteps.add(() -> {
            try {
                boolean answered = reader.run(read, read::begin);
                readSteps.add(() -> {
                    if (answered) {
                        read.install(this);
                    }
                    readSteps.add(read::close);
                });
            } catch (RowcastException e) {
                read.fail(e.code(), e.detail(), this);
                readSteps.add(read::close);
            }
        });
        return true;
    }

    private boolean continueRead() throws SQLException {
        if (readSteps.isEmpty()) {
            return false;
        }
        readSteps.remove(random.nextInt(readSteps.size())).run();
        return true;
    }

    private boolean isIdle() {
        return readSteps.isEmpty() && !startRead() && !engine.awaitsCommit();
    }

    private void settle() throws SQLException {
        history.mend();
        history.commit();
        int beats = 0;
        for (int step = 0; stream() || continueRead() || !isIdle(); step++) {
            assertThat(step).as("steps until the engine wants nothing more").isLessThan(5000);
            if (streamed == history.size() && readSteps.isEmpty() && !startRead() && engine.awaitsCommit()) {
                assertThat(beats++)
                        .as("heartbeats until the engine waits for none")
                        .isLessThan(20);
                history.commit();
            }
        }
        engine.publishSnapshots(this);
        forEachFollower(follower -> {
            if (!follower.isStopped()) {
                assertThat(follower.failure()).as("failure at rest").isNull();
                assertThat(follower.hasStarted()).as("has started").isTrue();
                follower.assertIsAt(streamed - 1);
                count(tierOf(follower) + " at rest");
            }
        });
        checkpoint();
        restart();
    }

    /** @param idle whether no cell is being read, so that nothing may lag behind the stream */
    private void compare(boolean idle) {
        forEachFollower(follower -> {
            if (tierOf(follower) != Tier.RETAIN
                    || !follower.hasStarted()
                    || follower.isStopped()
                    || (!idle && lacksCells(follower))) {
                return;
            }
            if (follower.failure() != null) {
                assertThat(history.wasSpoiled(streamed - 1) || !idle)
                        .as("a row to blame for the failure")
                        .isTrue();
            } else if (follower.assertIsAt(streamed - 1)) {
                follower.query.shapes().forEach(shape -> count(shape.name()));
            }
        });
    }

    private void checkpoint() {
        if (hazards.contains(Hazard.RESTARTS)) {
            boolean idle = isIdle()
                    && followers.values().stream()
                            .allMatch(follower ->
                                    follower.hasStarted() && !follower.isStopped() && tierOf(follower) == Tier.RETAIN);
            engine.checkpoint(store);
            checkpoint = new Checkpoint(
                    streamed,
                    followers.values().stream().map(RetainFollower::restarted).toList(),
                    idle);
        }
    }

    private void restart() {
        if (!hazards.contains(Hazard.RESTARTS) || !faults.isEmpty()) {
            return;
        }
        engine = new SubscriptionEngine(catalog, settings);
        streamed = checkpoint.streamed();
        readSteps.clear();
        followers.clear();
        checkpoint.followers().forEach(follower -> followers.put(follower.request.id(), follower.restarted()));
        Map<String, List<Request>> states = followers.values().stream()
                .collect(Collectors.groupingBy(
                        follower -> follower.state,
                        TreeMap::new,
                        Collectors.mapping(follower -> follower.request, Collectors.toList())));
        store.names().stream().filter(name -> name.startsWith("rows.")).forEach(name -> states.put(name, List.of()));
        List<String> names = new ArrayList<>(states.keySet());
        Collections.shuffle(names, random);
        for (String name : names) {
            engine.restore(states.get(name), store.entriesOf(name), this)
                    .forEach(registration -> registrations.put(registration.id(), registration));
        }
        // Nothing else tells the engine where it stands.
        engine.dispatch(Transaction.of(history.get(streamed - 1).position()), this);
        if (checkpoint.idle()) {
            Read read = engine.nextRead();
            assertThat(read == null ? null : read.sql())
                    .as("a read after a restart")
                    .isNull();
        }
        count(checkpoint.idle() ? "restart without a read" : "restart amid reads");
    }

    @Override
    public void onBatch(Registration subscription, ChangeBatch<Row> batch) {
        check(subscription.id(), follower -> {
            boolean reread = subscription.tier() == Tier.REREAD;
            assertThat(reread ? subscription.reason() : "quota").containsAnyOf("quota", "all retained results");
            follower.receive(
                    batch,
                    reread,
                    follower.query.has(Shape.ROWWISE) && (lacksCells(follower) || follower.query.has(Shape.FRAGILE)));
            batch.changes().forEach(change -> count(subscription.tier() + " " + change.cause() + " " + change.kind()));
        });
    }

    @Override
    public void onUnanswered(Registration subscription, UnansweredCell cell) {
        check(
                subscription.id(),
                follower -> assertThat(cell).as("a cell that is not read").isNull());
    }

    @Override
    public void onFailure(Registration subscription, SubscriptionFailure failure) {
        check(subscription.id(), follower -> {
            follower.fail(failure);
            count(failure.code());
            if (follower.isStopped()) {
                assertThat(follower.state).as("the state of one with a quota").startsWith("limited");
                if (follower.hasStarted() && !follower.query.has(Shape.FRAGILE) && !lacksCells(follower)) {
                    follower.assertIsAt(commitAt(failure.position()));
                }
            } else {
                assertThat(failure.code()).isEqualTo("EVALUATION_FAILED");
                assertThat(follower.query.shapes()).contains(Shape.FRAGILE);
            }
        });
    }

    @Override
    public void onRecovered(Registration subscription) {
        count("recovered");
        check(subscription.id(), RetainFollower::recover);
    }

    private int commitAt(String position) {
        int commit = history.size() - 1;
        while (commit > 0
                && Fence.postgres("1:1:", position)
                        .isPassedBy(history.get(commit).position())) {
            commit--;
        }
        return commit;
    }

    /** A shared row may lack a cell that only another query reads. */
    private boolean lacksCells(RetainFollower follower) {
        return !Collections.disjoint(follower.query.tables(), partial);
    }

    private Tier tierOf(RetainFollower follower) {
        return registrations.get(follower.request.id()).tier();
    }

    private RetainFollower anyFollower() {
        return List.copyOf(followers.values()).get(random.nextInt(followers.size()));
    }

    private void forEachFollower(Consumer<RetainFollower> assertion) {
        List.copyOf(followers.keySet()).forEach(id -> check(id, assertion));
    }

    /** A subscription ends with its first fault, and the others go on. */
    private void check(String id, Consumer<RetainFollower> assertion) {
        RetainFollower follower = followers.get(id);
        assertThat(follower).as("the subscriber " + id).isNotNull();
        try {
            assertion.accept(follower);
        } catch (AssertionError fault) {
            String text = (follower + "\n  after commit " + (streamed - 1) + " at "
                            + history.get(streamed - 1).position() + ": " + fault.getMessage())
                    .replaceAll("([XY])\\1{20,}+", "$1…");
            faults.add(text.substring(0, Math.min(text.length(), 4000)));
            unsubscribe(follower);
        }
    }

    private void count(String event) {
        seen.merge(event, 1, Integer::sum);
    }
}
