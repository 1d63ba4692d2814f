package io.rowcast.spring.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.rowcast.SubscriptionFailure;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;

/**
 * Subscribes and unsubscribes in the middle of other connections' transactions, in rounds that each end with a
 * comparison. The seed decides the queries and the statements; how they interleave is up to the machine.
 */
final class OracleRun implements AutoCloseable {

    private static final int STEPS = 6;
    private static final int MOST_OPEN = 40;
    private static final Pattern CHOSEN = Pattern.compile(System.getProperty("rowcast.families", ""));

    private final Database database;
    private final Workload workload;
    private final List<QueryFamily> families;
    private final long seed;
    private final Dice dice;
    private final Writer straddler;
    private final List<Follower<?>> open = new ArrayList<>();
    private final List<Follower<?>> closed = new ArrayList<>();
    private final List<ChangeFollower<?>> withoutSnapshot = new ArrayList<>();
    private final Set<String> changeIds = ConcurrentHashMap.newKeySet();
    private final Coverage coverage = new Coverage();
    private int rounds;

    OracleRun(Database database, Workload workload, List<QueryFamily> families, long seed) throws SQLException {
        this.database = database;
        this.workload = workload;
        this.families = families.stream()
                .filter(family ->
                        CHOSEN.matcher(family.tier() + " " + family.name()).find())
                .toList();
        assumeFalse(this.families.isEmpty(), "rowcast.families matches none of these families");
        this.seed = seed;
        this.dice = new Dice(seed);
        this.straddler = new Writer(database.connect(), workload, dice.fork());
    }

    void rounds(int count) throws Exception {
        for (int i = 0; i < count; i++) {
            round(() -> {});
        }
    }

    /**
     * Subscribes to each family under load, lets the writers rest, and compares. Every second round has a truncation.
     *
     * @param disturbance runs halfway, while the writers write and a transaction is open across subscriptions
     */
    void round(Runnable disturbance) throws Exception {
        play(disturbance);
        compare();
    }

    /** A round whose disturbance makes subscriptions fail with this code for a while. They must recover unaided. */
    void roundWithFailure(String code, Runnable disturbance) throws Exception {
        play(disturbance);
        database.rowcast().sync(Patience.LIMIT);
        Patience.until(
                "all to recover",
                () -> open.stream().noneMatch(Follower::isFailing)
                        && withoutSnapshot.stream().noneMatch(ChangeFollower::isFailing));
        assertThat(database.takeFailures())
                .extracting(SubscriptionFailure::code)
                .containsOnly(code);
        compare();
    }

    /** Compares after each of some transactions, so that no passing state goes unchecked. */
    void lockstep(int transactions) throws SQLException {
        for (int i = 0; i < transactions; i++) {
            straddler.write();
            straddler.end();
            compare();
        }
    }

    /** Fails unless each tier has delivered every kind of change. */
    void assertExercised() {
        families.stream().map(QueryFamily::tier).distinct().forEach(coverage::assertExercised);
    }

    @Override
    public void close() throws SQLException {
        open.forEach(Follower::close);
        withoutSnapshot.forEach(ChangeFollower::close);
        straddler.close();
    }

    private void play(Runnable disturbance) throws Exception {
        rounds++;
        straddler.fill();
        subscribeWithoutSnapshots();
        try (Writers writers = new Writers(database, workload, dice)) {
            for (int step = 0; step < STEPS; step++) {
                if (step == STEPS / 2) {
                    straddle(step, disturbance);
                } else if ((step + rounds) % 2 == 0) {
                    straddleVisibility(step);
                } else {
                    straddle(step, () -> {});
                }
                writers.awaitCommits(dice.between(2, 12));
                if (step == 1 && rounds % 2 == 0) {
                    truncate();
                }
                while (open.size() > Math.max(MOST_OPEN, families.size() + STEPS)
                        || dice.oneIn(3) && open.size() > families.size()) {
                    closeOne();
                }
            }
        }
    }

    /** Between a commit that the stream may not have brought yet, and that of a transaction which is open already. */
    private void subscribeWithoutSnapshots() throws SQLException {
        for (int i = rounds % STEPS; i < families.size(); i += STEPS) {
            straddler.write();
            straddler.end();
            if (database.doubtsNulls()) {
                // An earlier row that still waits for the read of its cell would be INSERTED by its next update.
                database.rowcast().sync(Patience.LIMIT);
            }
            straddler.write();
            withoutSnapshot.add(new ChangeFollower<>(families.get(i).generator().apply(dice, database), database));
        }
        straddler.end();
    }

    /** The transaction begins before the subscriptions, and ends either in a race with their snapshots or after them. */
    private void straddle(int step, Runnable disturbance) throws SQLException {
        straddler.write();
        straddler.takeId();
        List<Follower<?>> added = subscribeToShare(step);
        disturbance.run();
        if (dice.oneIn(2)) {
            awaitSnapshots(added);
        }
        straddler.write();
        straddler.end();
    }

    /**
     * The transaction lies before the snapshots in the log, and yet they lack it. It holds up the stream, which whoever
     * joins a kept result waits for. One with a read of its own has begun that when it has subscribed.
     */
    private void straddleVisibility(int step) throws Exception {
        straddler.write();
        straddler.write();
        straddler.commitUnseen(
                database,
                () -> awaitSnapshots(subscribeToShare(step).stream()
                        .filter(follower -> !follower.mayShareAResult())
                        .toList()));
    }

    /** Subscribes to this step's share of the families, and to a result that others have or are just reading. */
    private List<Follower<?>> subscribeToShare(int step) {
        int first = open.size();
        for (int i = step; i < families.size(); i += STEPS) {
            open.add(follower(families.get(i), families.get(i).generator().apply(dice, database)));
        }
        Follower<?> earlier = dice.pick(open);
        open.add(follower(earlier.family(), earlier.query()));
        return List.copyOf(open.subList(first, open.size()));
    }

    /** A retained result has none while a row waits for the read of a cell, which the writers can keep up. */
    private void awaitSnapshots(List<Follower<?>> followers) {
        followers.stream()
                .filter(follower -> !database.doubtsNulls() || !follower.mayShareAResult())
                .forEach(follower -> Patience.until("the snapshot of " + follower, follower::hasHeard));
    }

    /**
     * A truncation hides rows even from older snapshots, so it commits while a read waits for its lock. That
     * subscription is made on another thread, since it may not return until then.
     */
    private void truncate() throws Exception {
        QueryFamily family = dice.pick(families);
        OracleQuery<?> query = family.generator().apply(dice, database);
        FutureTask<Follower<?>> racing = new FutureTask<>(() -> follower(family, query));
        straddler.truncate(() -> {
            new Thread(racing).start();
            Patience.until("a read to wait for the truncation", () -> database.hasBlockedRead() || hasHeard(racing));
        });
        open.add(racing.get());
    }

    /** Its query may read none of the truncated tables. */
    private static boolean hasHeard(FutureTask<Follower<?>> follower) throws Exception {
        return follower.isDone() && follower.get().hasHeard();
    }

    private Follower<?> follower(QueryFamily family, OracleQuery<?> query) {
        return new Follower<>(family, query, database, changeIds, coverage);
    }

    private void closeOne() {
        Follower<?> follower = dice.pick(open);
        follower.close();
        open.remove(follower);
        closed.add(follower);
    }

    private void compare() {
        database.rowcast().sync(Patience.LIMIT);
        List<String> problems = new ArrayList<>();
        for (List<Follower<?>> followers : List.of(open, closed)) {
            followers.stream().map(Follower::check).flatMap(Optional::stream).forEach(problems::add);
        }
        withoutSnapshot.forEach(follower -> follower.check().ifPresent(problems::add));
        database.takeFailures().forEach(failure -> problems.add(failure.toString()));
        assertThat(problems)
                .withFailMessage(() -> "Seed %d, round %d:%n%s".formatted(seed, rounds, String.join("\n", problems)))
                .isEmpty();
    }
}
