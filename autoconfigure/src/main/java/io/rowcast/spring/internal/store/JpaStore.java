package io.rowcast.spring.internal.store;

import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.store.ShardHeads.Progress;
import io.rowcast.spring.internal.store.StoreException.Kind;
import io.rowcast.spring.internal.store.StorePool.Access;
import java.time.Duration;
import java.util.Iterator;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The store, in a relational database. Commits have a connection to themselves, and so wait for nobody. */
final class JpaStore implements Store {

    /** Short, so that a row which some listener holds does not use up the pool. */
    private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(1);

    private static final String NOT_NULL_VIOLATION = "23502";
    private static final String UNIQUE_VIOLATION = "23505";

    private final StoreUnit unit;
    private final StorePool commits;
    private final StorePool pool;
    private final Duration timeout;
    private final SourceRow fixed;
    private final ShardHeads heads;
    private final ShardContents contents;
    private final Housekeeper housekeeper;
    private final CommitWriter.Target target;
    private final Ledger ledger;

    private volatile @Nullable Progress progress;

    /** What an attempt whose outcome is unknown would have led to. */
    private volatile @Nullable Attempt doubtful;

    private JpaStore(
            StoreDatabase database,
            StoreUnit unit,
            StorePool commits,
            StorePool pool,
            StoreSettings settings,
            SourceRow fixed,
            @Nullable DataSource shared,
            Threads threads) {
        this.unit = unit;
        this.commits = commits;
        this.pool = pool;
        this.timeout = settings.timeout();
        this.fixed = fixed;
        Seals seals = new Seals(fixed.keySecret);
        this.heads = new ShardHeads(unit, fixed.source, fixed.shards, seals);
        this.contents = new ShardContents(unit, fixed.source, seals, heads);
        this.housekeeper = new Housekeeper(contents, new Sweeper(unit, fixed.source), fixed.shards, threads);
        this.target = new CommitWriter.Target(database, settings.quotedSchema(database), fixed.source, seals, heads);
        this.ledger = new JpaLedger(unit, pool, target, shared);
    }

    /** @param newSecret null if some table has a row of the source, so that nothing is to be created */
    static JpaStore open(
            StoreDatabase database,
            StorePool commits,
            StoreSettings settings,
            String source,
            byte @Nullable [] newSecret,
            @Nullable DataSource shared,
            Threads threads) {
        StorePool pool = new StorePool(database, settings.connections() - 1, settings.timeout(), LOCK_TIMEOUT);
        StoreUnit unit = new StoreUnit(database, settings.quotedSchema(database), pool);
        try {
            if (newSecret != null) {
                patiently(settings.timeout(), () -> create(unit, source, settings.shards(), newSecret));
            }
            SourceRow fixed = unit.transaction(Access.READ, connection -> {
                SourceRow row = unit.sources.one(source);
                if (row == null || row.checksum != checksum(row)) {
                    throw Failures.damaged("the row of " + source + " in rowcast_source "
                            + (row == null ? "is missing" : "does not match its checksum"));
                }
                return row;
            });
            JpaStore store = new JpaStore(database, unit, commits, pool, settings, fixed, shared, threads);
            store.head();
            return store;
        } catch (RuntimeException e) {
            pool.close();
            unit.close();
            throw e;
        }
    }

    /** False if another instance was first. */
    private static boolean create(StoreUnit unit, String source, int shards, byte[] secret) {
        SourceRow row = new SourceRow();
        row.source = source;
        row.shards = shards;
        row.keySecret = secret;
        row.checksum = checksum(row);
        try {
            return unit.transaction(Access.WRITE, connection -> {
                unit.insert(row);
                new ShardHeads(unit, source, shards, new Seals(row.keySecret)).create();
                return true;
            });
        } catch (StoreException e) {
            if (Failures.hasState(e, UNIQUE_VIOLATION)) {
                return false;
            }
            throw e;
        }
    }

    private static long checksum(SourceRow row) {
        return new Seals(row.keySecret).checksum("source", row.source, row.shards);
    }

    /** Tries again while another transaction is in the way. */
    private static <T> T patiently(Duration timeout, Supplier<T> step) {
        // By then the database has ended the transaction of an owner that hangs.
        long deadline = System.nanoTime() + timeout.plus(LOCK_TIMEOUT).toNanos();
        while (true) {
            try {
                return step.get();
            } catch (StoreException e) {
                if (!Failures.isContention(e) || System.nanoTime() - deadline > 0) {
                    throw e;
                }
            }
        }
    }

    @Override
    public int shards() {
        return fixed.shards;
    }

    @Override
    public byte[] keySecret() {
        return fixed.keySecret.clone();
    }

    @Override
    public Head head() {
        return onShards(heads::read).head();
    }

    @Override
    public Head claim() {
        Progress claimed = patiently(timeout, () -> onShards(heads::claim));
        progress = claimed;
        doubtful = null;
        return claimed.head();
    }

    @Override
    public void load(BiConsumer<String, Iterator<Map.Entry<byte[], byte[]>>> states) {
        for (int shard = 0; shard < fixed.shards; shard++) {
            contents.load(shard, states);
        }
    }

    @Override
    public void load(String state, Consumer<Iterator<Map.Entry<byte[], byte[]>>> entries) {
        contents.load(StateKeys.shard(StateKeys.name(state), fixed.shards), (name, found) -> {
            if (name.equals(state)) {
                entries.accept(found);
            }
        });
    }

    @Override
    public Head commit(Head expected, String position, String sourceIdentity, Consumer<Writer> writes) {
        housekeeper.requireNoDamage();
        Progress from = progress;
        if (from == null) {
            throw new IllegalStateException("The store has not been claimed");
        }
        if (!from.head().equals(expected)) {
            throw Failures.conflict("is not at revision " + expected.revision() + " of epoch " + expected.epoch());
        }
        Attempt attempt = new Attempt(
                new Head(expected.revision() + 1, expected.epoch(), position, sourceIdentity),
                new Growth(fixed.shards));
        try {
            return committed(
                    attempt,
                    onShards(() -> commits.transaction(Access.WRITE, connection -> {
                        CommitWriter writer = new CommitWriter(target, connection, from, attempt.growth);
                        writes.accept(writer);
                        return writer.finish(attempt.head);
                    })));
        } catch (StoreException e) {
            if (Failures.hasState(e, NOT_NULL_VIOLATION)) {
                return resolve(attempt.head);
            }
            if (Failures.hasState(e, UNIQUE_VIOLATION)) {
                throw Failures.conflict("already has a delta or a segment that this commit adds");
            }
            if (e.kind() == Kind.UNAVAILABLE && doubtful == null) {
                doubtful = attempt;
            }
            throw e;
        }
    }

    /** The shards were not as expected, and no earlier attempt can still take effect: this one waited for their locks. */
    private Head resolve(Head wanted) {
        Progress found = onShards(heads::read);
        Attempt earlier = doubtful;
        if (earlier != null && earlier.head.equals(wanted) && found.head().equals(wanted)) {
            // The attempt may have failed between its commit and H2's sync.
            return committed(earlier, commits.transaction(Access.WRITE, connection -> found));
        }
        throw Failures.conflict(
                found.head().epoch() > wanted.epoch()
                        ? "has another owner by now"
                        : "is not where this instance left it, as after a restore from a backup");
    }

    private <T> T onShards(Supplier<T> transaction) {
        return target.database().onShards(fixed.source, transaction);
    }

    private Head committed(Attempt attempt, Progress reached) {
        progress = reached;
        doubtful = null;
        housekeeper.committed(attempt.growth);
        return reached.head();
    }

    @Override
    public Ledger ledger() {
        return ledger;
    }

    @Override
    public void close() {
        housekeeper.stop();
        pool.close();
        // Closing the factory fails the next step of a merge in H2, whose connections cannot be cut.
        housekeeper.awaitStop(Duration.ofMillis(500));
        unit.close();
        housekeeper.awaitStop(Duration.ofSeconds(2));
        commits.close();
    }

    private record Attempt(Head head, Growth growth) {}
}
