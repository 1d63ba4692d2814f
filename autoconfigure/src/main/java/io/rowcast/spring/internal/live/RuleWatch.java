package io.rowcast.spring.internal.live;

import io.rowcast.spring.internal.delivery.FailureReporter;
import io.rowcast.spring.internal.delivery.Lane;
import io.rowcast.spring.internal.durable.Member;
import io.rowcast.spring.internal.plan.Plan;
import io.rowcast.spring.internal.read.DatabaseAccess;
import io.rowcast.spring.internal.read.RuleReader;
import io.rowcast.spring.internal.read.SharedCall;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Deadline;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Has the rules read again at intervals, and the subscriptions that depend on them reviewed, from one start to one stop. Each
 * delivers only while the version under which it was authorised is the latest and recent, so a review that is late or fails
 * lets nothing through. Thread-safe.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Whatever fails is tried again after the interval.
final class RuleWatch {

    private static final Log LOG = LogFactory.getLog(RuleWatch.class);

    private final RuleReader rules;
    private final SharedCall<Boolean> reviews;

    /** Each with the plan under which it was last authorised. */
    private final Map<Lane, Plan> lanes = new ConcurrentHashMap<>();

    private volatile @Nullable Durables durables;

    RuleWatch(DatabaseAccess database) {
        this.rules = database.rules();
        this.reviews = new SharedCall<>("review", database.threads(), this::review);
    }

    /** Call once the stored subscriptions have been restored. */
    void start(Durables restored) {
        Run run = restored.run();
        durables = restored;
        rules.onNewVersion(reviews::next);
        run.delivery().every(run.database().settings().rulesInterval(), () -> {
            if (isNeeded()) {
                rules.next();
                reviews.next();
            }
        });
        reviews.next();
    }

    void stop() {
        durables = null;
        reviews.close();
    }

    void add(Plan plan, Lane lane) {
        if (plan.options().audience().dependsOnRules()) {
            lanes.put(lane, plan);
            lane.holdUnless(() -> {
                Plan latest = lanes.get(lane);
                return latest != null && rules.vouchesFor(latest.rulesVersion());
            });
            lane.whenEnded(isDenied -> lanes.remove(lane));
            admitted(plan);
        }
    }

    /** Call when a subscription has been registered, since the rules may have changed after it was planned. */
    void admitted(Plan plan) {
        if (!rules.vouchesFor(plan.rulesVersion())) {
            reviews.next();
        }
    }

    /** Waits until the rules of this moment have been applied, or that has failed. */
    void catchUp(Deadline deadline) {
        if (isNeeded() && Waits.isDoneBy(deadline, rules.next())) {
            Waits.isDoneBy(deadline, reviews.next());
        }
    }

    private boolean isNeeded() {
        Durables running = durables;
        return !lanes.isEmpty() || (running != null && running.members().anyMatch(Member::dependsOnRules));
    }

    private boolean review() {
        Durables running = durables;
        try {
            if (running != null) {
                running.branch().tend();
                Review.run(running, lanes);
            }
        } catch (RuntimeException e) {
            if (durables != null) {
                LOG.error("Subscriptions could not be authorised again, and are held", FailureReporter.loggable(e));
            }
        }
        return true;
    }
}
