package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import io.rowcast.engine.RetainQuery.Shape;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Random joins, groups and top-N lists, amid quotas and gaps. */
final class RetainRun extends InterleavedRun<RetainFollower> {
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

    /** @param idle whether the engine wanted nothing of the database then */
    private record Checkpoint(int streamed, List<RetainFollower> followers, boolean idle) {}

    private final Set<Hazard> hazards;
    private final Set<RetainTable> partial = EnumSet.noneOf(RetainTable.class);
    private final List<RetainQuery> queries;
    private final RetainHistory history;
    private final JdbcReader reader;
    private Checkpoint checkpoint = new Checkpoint(1, List.of(), true);

    RetainRun(long seed, Set<Hazard> hazards, int queryCount) throws SQLException {
        super(seed, hazards);
        this.hazards = hazards;
        if (hazards.contains(Hazard.PARTIAL_OLD_ROWS)) {
            partial.addAll(RetainTable.IDENTIFIED);
        }
        RetainGenerator generator = new RetainGenerator(random, partial, hazards.contains(Hazard.FAILING_ROWS));
        history = new RetainHistory(random, partial, generator, queryCount);
        queries = history.queries;
        Catalog catalog = history.database.catalog();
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

    @Override
    History history() {
        return history;
    }

    @Override
    String idOf(RetainFollower follower) {
        return follower.request.id();
    }

    @Override
    JdbcReader readerFor(Read read) {
        return reader;
    }

    @Override
    void beforeRead(Read read) {
        if (read.starting().isEmpty()) {
            count(read.isReread() ? "re-read" : "read after the snapshot");
        }
    }

    @Override
    void afterCommit() {
        compare(random.nextBoolean() && isIdle());
    }

    @Override
    String fault(RetainFollower follower, String message) {
        return "%s\n  after commit %d at %s: %s"
                .formatted(follower, streamed - 1, history.get(streamed - 1).position(), message);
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

    @Override
    void changeSubscriptions() {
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

    private void settle() throws SQLException {
        history.mend();
        history.commit();
        comeToRest();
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

    @Override
    void checkpoint() {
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
        startAgainAt(checkpoint.streamed());
        checkpoint.followers().forEach(follower -> followers.put(follower.request.id(), follower.restarted()));
        Map<String, List<Request>> states = followers.values().stream()
                .collect(Collectors.groupingBy(
                        follower -> follower.state,
                        TreeMap::new,
                        Collectors.mapping(follower -> follower.request, Collectors.toList())));
        restore(states);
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

    private void forEachFollower(Consumer<RetainFollower> assertion) {
        List.copyOf(followers.keySet()).forEach(id -> check(id, assertion));
    }
}
