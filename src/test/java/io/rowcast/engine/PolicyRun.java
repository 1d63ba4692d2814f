package io.rowcast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowcast.ChangeBatch;
import io.rowcast.Row;
import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import io.rowcast.engine.ChangeLog.Commit;
import io.rowcast.engine.PolicyHistory.View;
import io.rowcast.engine.PolicyQuery.Shape;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Callers' subscriptions under random policies, amid changes of the rules. */
final class PolicyRun extends InterleavedRun<PolicyFollower> {
    private static final int ROUNDS = 3;
    private static final int STEPS = 120;
    private static final int CALM_COMMITS = 4;

    /** What a run has to cope with. */
    enum Hazard {
        PARTIAL_OLD_ROWS,
        FAILING_ROWS,
        QUOTAS,
        RESTARTS,
        RULE_CHANGES
    }

    private record Checkpoint(int streamed, List<PolicyFollower> followers) {}

    private final Set<Hazard> hazards;
    private final PolicyHistory history;
    private final Catalog catalog;
    /** As the database has them, and as they were last noticed. */
    private AccessRules rules;

    private AccessRules noticed;
    private int rulesSince;
    private Checkpoint checkpoint = new Checkpoint(1, List.of());

    PolicyRun(long seed, Set<Hazard> hazards) throws SQLException {
        super(seed, hazards);
        this.hazards = hazards;
        boolean partial = hazards.contains(Hazard.PARTIAL_OLD_ROWS);
        history = new PolicyHistory(random, hazards);
        catalog = history.database.catalog();
        rules = AccessRules.read(catalog, history.database.connection());
        noticed = rules;
        settings = EngineSettings.defaults()
                .withBatchSize(12)
                .withKeySecret(new byte[] {1})
                .withPartialOldRows(PolicyGenerator.TABLES.stream()
                        .filter(table -> partial && !table.equals("notes"))
                        .map(catalog::table)
                        .toList());
        engine = new SubscriptionEngine(catalog, settings);
    }

    /** Each round has the stream lag behind the reads for a while, and then lets everything come to rest after each commit. */
    void run() throws SQLException {
        for (int round = 0; round < ROUNDS && faults.isEmpty(); round++) {
            int most = round == 1 ? 10 : 70;
            while (followers.size() > most) {
                unsubscribe(anyFollower());
            }
            for (int step = 0; step < STEPS; step++) {
                if (followers.size() < most) {
                    subscribe();
                }
                step();
            }
            for (int commit = 0; commit < CALM_COMMITS; commit++) {
                history.write();
                history.write();
                settle();
            }
            checkpoint();
            restart();
        }
        if (!faults.isEmpty()) {
            faults.add(history.policies());
        }
    }

    @Override
    History history() {
        return history;
    }

    @Override
    String idOf(PolicyFollower follower) {
        return follower.request.id();
    }

    @Override
    JdbcReader readerFor(Read read) throws SQLException {
        return history.readerFor(read.caller());
    }

    @Override
    void beforeCommit(Commit commit) {
        if (random.nextInt(4) == 0) {
            // It must move no membership.
            engine.matchRows(Transaction.of(commit.position(), commit.changes()));
        }
    }

    @Override
    void afterCommit() {
        forEachFollower(follower -> {
            if (follower.hasStarted() && !follower.failing && !mayWaitForARead(follower)) {
                compare(follower);
            }
        });
    }

    @Override
    String fault(PolicyFollower follower, String message) {
        return "%s\n  after commit %d, with the rules of commit %d: %s"
                .formatted(follower, streamed - 1, rulesSince, message);
    }

    private void step() throws SQLException {
        switch (random.nextInt(24)) {
            case 0, 1, 2, 3, 4, 5 -> history.write();
            case 6, 7 -> history.commit();
            case 8, 9, 10 -> stream();
            case 11 -> disturb();
            case 12 -> {
                checkpoint();
                if (random.nextInt(3) == 0) {
                    stream();
                    restart();
                }
            }
            case 13 -> changeSubscriptions();
            case 14 -> engine.publishSnapshots(this);
            case 15 -> changeOrNoticeRules();
            case 16 -> startRead();
            default -> {
                int left = 1 + random.nextInt(30);
                while (left > 0 && (continueRead() || startRead())) {
                    left--;
                }
            }
        }
    }

    private void disturb() throws SQLException {
        if (random.nextInt(4) == 0) {
            history.truncate();
        } else if (hazards.contains(Hazard.FAILING_ROWS)) {
            history.spoilOrMend();
        }
    }

    @Override
    void changeSubscriptions() {
        if (followers.isEmpty()) {
            return;
        }
        PolicyFollower follower = anyFollower();
        if (random.nextInt(3) == 0) {
            follower.expectReset(streamed - 1);
            engine.reset(follower.request.id(), this);
        } else {
            unsubscribe(follower);
        }
    }

    private void changeOrNoticeRules() throws SQLException {
        if (!rules.equals(noticed)) {
            notice();
        } else if (hazards.contains(Hazard.RULE_CHANGES)) {
            history.changeRules();
            rules = AccessRules.read(catalog, history.database.connection());
            followers.values().forEach(follower -> follower.stale = !follower.description.isCurrent(rules));
            rulesSince = history.size() - 1;
        }
    }

    /** Those who are told that the change does not concern them must stay exact. */
    private void notice() throws SQLException {
        noticed = rules;
        for (PolicyFollower follower : List.copyOf(followers.values())) {
            Request request = follower.stale ? authorise(follower.view, follower.request) : null;
            if (request != null) {
                renew(follower, request);
                registrations.put(request.id(), engine.replace(request, this));
                count("replaced");
            } else if (follower.stale) {
                unsubscribe(follower);
            }
        }
        checkpoint();
    }

    private void renew(PolicyFollower follower, Request request) {
        follower.description = engine.describe(request);
        follower.stale = false;
        follower.failing = false;
        follower.expectReset(streamed - 1);
    }

    private void subscribe() throws SQLException {
        int number = random.nextInt(history.views.size());
        View view = history.views.get(number);
        String id = "s" + subscribed++;
        String state = id;
        Request asked = Request.of(id, Query.of(view.query().sql())).withId(id).allowReread();
        if (hazards.contains(Hazard.QUOTAS) && random.nextInt(3) == 0) {
            asked = asked.withSnapshot().withQuota((long) Math.pow(2, 10 + 5 * random.nextDouble()));
        } else if (random.nextInt(8) > 0) {
            asked = asked.withSnapshot();
            state = hazards.contains(Hazard.RULE_CHANGES) ? id : "view" + number;
        }
        if (hazards.contains(Hazard.RESTARTS)) {
            asked = asked.durable(state, subscribed);
        }
        Request request = authorise(view, asked);
        if (request != null) {
            QueryDescription description = engine.describe(request);
            PolicyFollower follower = new PolicyFollower(
                    view,
                    asked,
                    state,
                    description,
                    new StrictFold(row -> history.database.print(row, description.columns())));
            follower.stale = !description.isCurrent(rules);
            follower.expectReset(streamed - 1);
            followers.put(id, follower);
            registrations.put(id, engine.register(request));
        }
    }

    /** Binds a request to its caller. Returns null if that is denied, as the database must then do too. */
    private @Nullable Request authorise(View view, Request asked) throws SQLException {
        Request request = view.caller() == null ? asked : asked.as(view.caller(), noticed);
        try {
            try {
                engine.describe(request);
            } catch (RowcastException refusal) {
                if (!refusal.code().equals("NEEDS_REREAD")) {
                    throw refusal;
                }
                request = request.reread(
                        history.readerFor(view.caller()).inspect(request.query(), view.caller()), refusal.detail());
                engine.describe(request);
            }
            return request;
        } catch (RowcastException refusal) {
            boolean denied = view.answers().get(history.size() - 1).isDenial() || !rules.equals(noticed);
            if (!denied || !refusal.code().equals("ACCESS_DENIED")) {
                faults.add(view.query() + " is refused to " + view.caller() + ": " + refusal.getMessage());
            }
            count("denied");
            return null;
        }
    }

    private boolean mayWaitForARead(PolicyFollower follower) {
        return tierOf(follower) == Tier.REREAD
                || hazards.contains(Hazard.PARTIAL_OLD_ROWS)
                || follower.view.query().shape() == Shape.FRAGILE
                || follower.description.tables().stream()
                        .anyMatch(table -> !rules.tablesReadByPolicies(table).isEmpty());
    }

    private void compare(PolicyFollower follower) {
        if (follower.description.hasSnapshot()
                && follower.assertHasReached(streamed - 1)
                && follower.view.caller() != null) {
            count(follower.view.query().shape().name());
            count(tierOf(follower) + (registrations.get(follower.request.id()).isRuleFolded() ? " folded" : ""));
        }
    }

    private void settle() throws SQLException {
        history.mend();
        history.commit();
        notice();
        comeToRest();
        forEachFollower(follower -> {
            assertThat(follower.failing).as("fails at rest").isFalse();
            assertThat(follower.hasStarted() || !follower.description.hasSnapshot())
                    .as("has started")
                    .isTrue();
            compare(follower);
        });
    }

    @Override
    void checkpoint() {
        if (hazards.contains(Hazard.RESTARTS)) {
            engine.checkpoint(store);
            checkpoint = new Checkpoint(
                    streamed,
                    followers.values().stream().map(PolicyFollower::restarted).toList());
        }
    }

    /** The new engine has the rules as they are now. */
    private void restart() throws SQLException {
        if (!hazards.contains(Hazard.RESTARTS) || !faults.isEmpty()) {
            return;
        }
        startAgainAt(checkpoint.streamed());
        noticed = rules;
        Map<String, List<Request>> states = new TreeMap<>();
        for (PolicyFollower stored : checkpoint.followers()) {
            PolicyFollower follower = stored.restarted();
            Request request = authorise(follower.view, follower.request);
            if (request != null) {
                if (follower.description.isCurrent(rules)) {
                    count("restored");
                } else if (follower.description.tier() == Tier.REREAD
                        && engine.describe(request).tier() == Tier.REREAD) {
                    // The differences will do, if it is read under the same policies.
                    follower.description = engine.describe(request);
                    follower.stale = false;
                    follower.allowReset();
                } else {
                    renew(follower, request);
                    count("restored under other rules");
                }
                followers.put(request.id(), follower);
                states.computeIfAbsent(follower.state, first -> new ArrayList<>())
                        .add(request);
            }
        }
        restore(states);
        checkpoint();
    }

    @Override
    public void onBatch(Registration subscription, ChangeBatch<Row> batch) {
        check(subscription.id(), follower -> {
            if (!follower.description.hasSnapshot() && streamed <= rulesSince) {
                // With nothing to start from, it has older transactions judged by the rules as they are.
                return;
            }
            PolicyQuery query = follower.view.query();
            boolean mayLag =
                    query.isRowwise() && (query.shape() == Shape.FRAGILE || hazards.contains(Hazard.PARTIAL_OLD_ROWS));
            seen.merge("marks", follower.receive(batch, subscription.tier() == Tier.REREAD, mayLag), Integer::sum);
        });
    }

    @Override
    public void onFailure(Registration subscription, SubscriptionFailure failure) {
        count(failure.code());
        check(subscription.id(), follower -> follower.fail(failure));
    }

    @Override
    public void onRecovered(Registration subscription) {
        check(subscription.id(), follower -> follower.failing = false);
    }

    private void forEachFollower(Consumer<PolicyFollower> assertion) {
        List.copyOf(followers.values()).stream()
                .filter(follower -> !follower.stale)
                .forEach(follower -> check(follower.request.id(), assertion));
    }
}
