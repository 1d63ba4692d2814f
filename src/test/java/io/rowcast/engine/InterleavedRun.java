package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.RowcastException;
import io.rowcast.Tier;
import io.rowcast.engine.ChangeLog.Commit;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Interleaves writes, the stream, each step of each read, subscriptions and restarts at random, on one thread. So a seed
 * repeats a run.
 *
 * @param <F> what one subscriber holds
 */
abstract class InterleavedRun<F> implements ResultListener, AutoCloseable {

    private interface Step {
        void run() throws SQLException;
    }

    final Random random;
    final StateInMemory store = new StateInMemory();
    final Map<String, F> followers = new LinkedHashMap<>();
    final Map<String, Registration> registrations = new HashMap<>();
    final List<String> faults = new ArrayList<>();
    final Map<String, Integer> seen = new TreeMap<>();
    private final List<Step> readSteps = new ArrayList<>();

    EngineSettings settings;
    SubscriptionEngine engine;
    int streamed = 1;
    int subscribed;

    InterleavedRun(long seed, Set<?> hazards) {
        this.random = new Random(
                new SplittableRandom(seed).nextLong() + hazards.toString().hashCode());
    }

    abstract History history();

    abstract String idOf(F follower);

    abstract JdbcReader readerFor(Read read) throws SQLException;

    abstract void changeSubscriptions();

    abstract void checkpoint();

    abstract void afterCommit();

    /** The report of an assertion that has failed. */
    abstract String fault(F follower, String message);

    void beforeCommit(Commit commit) {}

    void beforeRead(Read read) {}

    List<String> faults() {
        return faults;
    }

    /** How often each shape was compared, and each kind of event came about. */
    Map<String, Integer> seen() {
        return seen;
    }

    @Override
    public void close() throws SQLException {
        history().close();
    }

    @Override
    public void onUnanswered(Registration subscription, UnansweredCell cell) {
        check(
                subscription.id(),
                follower -> assertThat(cell).as("a cell that is not read").isNull());
    }

    boolean stream() throws SQLException {
        if (streamed == history().size()) {
            return false;
        }
        Commit commit = history().get(streamed);
        beforeCommit(commit);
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
        afterCommit();
        return true;
    }

    boolean startRead() {
        Read read = engine.nextRead();
        if (read == null) {
            return false;
        }
        beforeRead(read);
        readSteps.add(() -> {
            try {
                boolean answered = readerFor(read).run(read, read::begin);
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

    boolean continueRead() throws SQLException {
        if (readSteps.isEmpty()) {
            return false;
        }
        readSteps.remove(random.nextInt(readSteps.size())).run();
        return true;
    }

    boolean isIdle() {
        return readSteps.isEmpty() && !startRead() && !engine.awaitsCommit();
    }

    /** Streams and reads until the engine wants nothing more. */
    void comeToRest() throws SQLException {
        int beats = 0;
        for (int step = 0; stream() || continueRead() || !isIdle(); step++) {
            assertThat(step).as("steps until the engine wants nothing more").isLessThan(5000);
            if (streamed == history().size() && readSteps.isEmpty() && !startRead() && engine.awaitsCommit()) {
                assertThat(beats++)
                        .as("heartbeats until the engine waits for none")
                        .isLessThan(20);
                history().commit();
            }
        }
        engine.publishSnapshots(this);
    }

    /** A new engine, without subscriptions, that has had so many commits. */
    void startAgainAt(int commits) {
        engine = new SubscriptionEngine(history().database.catalog(), settings);
        streamed = commits;
        readSteps.clear();
        followers.clear();
    }

    /** Restores the states of these requests, and the shared rows, in a random order. */
    void restore(Map<String, List<Request>> states) {
        store.names().stream().filter(name -> name.startsWith("rows.")).forEach(name -> states.put(name, List.of()));
        List<String> names = new ArrayList<>(states.keySet());
        Collections.shuffle(names, random);
        for (String name : names) {
            engine.restore(states.get(name), store.entriesOf(name), this)
                    .forEach(registration -> registrations.put(registration.id(), registration));
        }
        // Nothing else tells the engine where it stands.
        engine.dispatch(Transaction.of(history().get(streamed - 1).position()), this);
    }

    void unsubscribe(F follower) {
        followers.remove(idOf(follower));
        engine.unregister(idOf(follower));
    }

    Tier tierOf(F follower) {
        return registrations.get(idOf(follower)).tier();
    }

    F anyFollower() {
        return List.copyOf(followers.values()).get(random.nextInt(followers.size()));
    }

    /** A subscription ends with its first fault, and the others go on. */
    void check(String id, Consumer<F> assertion) {
        F follower = followers.get(id);
        assertThat(follower).as("the subscriber " + id).isNotNull();
        try {
            assertion.accept(follower);
        } catch (AssertionError fault) {
            String text = fault(follower, fault.getMessage()).replaceAll("([XY])\\1{20,}+", "$1…");
            faults.add(text.substring(0, Math.min(text.length(), 4000)));
            unsubscribe(follower);
        }
    }

    void count(String event) {
        seen.merge(event, 1, Integer::sum);
    }
}
