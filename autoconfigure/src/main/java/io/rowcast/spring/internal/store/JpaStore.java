package io.rowcast.spring.internal.store;

import io.rowcast.spring.internal.read.Threads;
import io.rowcast.spring.internal.store.ShardHeads.Progress;
import io.rowcast.spring.internal.store.database.Failures;
import io.rowcast.spring.internal.store.database.StoreDatabase;
import io.rowcast.spring.internal.store.database.StoreException;
import io.rowcast.spring.internal.store.database.StoreException.Kind;
import io.rowcast.spring.internal.store.database.StorePool;
import io.rowcast.spring.internal.store.database.StorePool.Access;
import io.rowcast.spring.internal.store.database.StoreSettings;
import io.rowcast.spring.internal.store.database.Write;
import io.rowcast.spring.internal.store.run.StateKeys;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The store, in a relational database. Commits have a connection to themselves, and so wait for nobody. */
final class JpaStore implements Store {

    /** Short, so that a row which some listener holds does not use up the pool. */
    private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(1);

    private static final String NOT_NULL_VIOLATION = "23502";
    private static final String UNIQUE_VIOLATION = "23505";

    private final StoreUnit unit;
    private final StorePool commits;

    /** For those of single shards, which have a committer each. It connects when it is used. */
    private final StorePool shardCommits;

    private final StorePool pool;
    private final Threads threads;

    /** False for one shard, which only borrows the connections. */
    private final boolean whole;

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
            Threads threads) {
        this.unit = unit;
        this.commits = commits;
        this.shardCommits = new StorePool(database, settings.connections(), settings.timeout(), settings.timeout());
        this.pool = pool;
        this.threads = threads;
        this.whole = true;
        this.timeout = settings.timeout();
        this.fixed = fixed;
        Seals seals = new Seals(fixed.keySecret);
        this.heads = new ShardHeads(unit, fixed.source, new Span(0, fixed.shards), seals);
        this.contents = new ShardContents(unit, fixed.source, seals, heads);
        this.housekeeper = new Housekeeper(contents, new Sweeper(unit, fixed.source), heads.span(), threads);
        this.target = new CommitWriter.Target(database, settings.quotedSchema(database), fixed.source, seals, heads);
        this.ledger = new JpaLedger(unit, pool, target);
    }

    private JpaStore(JpaStore all, int shard) {
        this.unit = all.unit;
        this.commits = all.shardCommits;
        this.shardCommits = all.shardCommits;
        this.pool = all.pool;
        this.threads = all.threads;
        this.whole = false;
        this.timeout = all.timeout;
        this.fixed = all.fixed;
        Seals seals = all.target.seals();
        this.heads = new ShardHeads(unit, fixed.source, new Span(shard, 1), seals);
        this.contents = new ShardContents(unit, fixed.source, seals, heads);
        this.housekeeper = new Housekeeper(contents, new Sweeper(unit, fixed.source), heads.span(), threads);
        this.target = new CommitWriter.Target(all.target.database(), all.target.schema(), fixed.source, seals, heads);
        this.ledger = all.ledger;
    }

    /** @param newSecret null if some table has a row of the source, so that nothing is to be created */
    static JpaStore open(
            StoreDatabase database,
            StorePool commits,
            StoreSettings settings,
            String source,
            byte @Nullable [] newSecret,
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
            JpaStore store = new JpaStore(database, unit, commits, pool, settings, fixed, threads);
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
                new ShardHeads(unit, source, new Span(0, shards), new Seals(row.keySecret)).create();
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
    public List<Integer> owned() {
        return heads.span().shards();
    }

    @Override
    public boolean isSplit() {
        return !whole || unit.transaction(Access.READ, connection -> heads.isSplit());
    }

    @Override
    public void split(Predicate<String> isCommon) {
        Head head = claim();
        Progress from = Objects.requireNonNull(progress);
        // It merges a shard that needs it, which would wait for the commit's locks.
        load((state, entries) -> {});
        Write feed = new Write("insert into " + target.schema() + ".rowcast_shard (source, shard, revision, epoch,"
                        + " source_position, source_identity, last_delta, checksum) values (?, ?, ?, ?, ?, ?, 0, ?)")
                .with(
                        fixed.source,
                        fixed.shards,
                        head.revision(),
                        head.epoch(),
                        head.position(),
                        head.sourceIdentity(),
                        heads.checksum(fixed.shards, head, 0));
        onShards(() -> commits.transaction(Access.WRITE, connection -> {
            CommitWriter writer = new CommitWriter(target, connection, from, new Growth(fixed.shards));
            load((state, entries) -> {
                if (isCommon.test(state)) {
                    entries.forEachRemaining(entry -> writer.copy(state, entry.getKey(), entry.getValue()));
                }
            });
            Write.inBatches(connection, List.of(feed));
            return writer.finish(new Head(head.revision() + 1, head.epoch(), head.position(), head.sourceIdentity()));
        }));
    }

    @Override
    public Store shard(int shard) {
        return new JpaStore(this, shard);
    }

    @Override
    public byte[] keySecret() {
        return fixed.keySecret.clone();
    }

    @Override
    public Head head() {
        return whole && isSplit() ? feed().head() : onShards(heads::read).head();
    }

    @Override
    public Head claim() {
        Progress claimed = patiently(timeout, () -> onShards(() -> heads.claim(whole)));
        progress = claimed;
        doubtful = null;
        return claimed.head();
    }

    @Override
    public void load(BiConsumer<String, Iterator<Map.Entry<byte[], byte[]>>> states) {
        for (int shard : owned()) {
            contents.load(shard, states);
        }
    }

    @Override
    public void load(String state, Consumer<Iterator<Map.Entry<byte[], byte[]>>> entries) {
        contents.load(heads.span().first() + heads.span().placeOf(StateKeys.name(state)), (name, found) -> {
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
                new Growth(heads.span().count()));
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
        if (!whole) {
            return;
        }
        shardCommits.close();
        pool.close();
        // Closing the factory fails the next step of a merge in H2, whose connections cannot be cut.
        housekeeper.awaitStop(Duration.ofMillis(500));
        unit.close();
        housekeeper.awaitStop(Duration.ofSeconds(2));
        commits.close();
    }

    private record Attempt(Head head, Growth growth) {}
}
