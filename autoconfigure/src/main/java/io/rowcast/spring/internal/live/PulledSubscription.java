package io.rowcast.spring.internal.live;

import io.rowcast.RowcastException;
import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import io.rowcast.engine.Column;
import io.rowcast.engine.QueryDescription;
import io.rowcast.internal.bridge.Backlog;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.delivery.Lane;
import io.rowcast.spring.internal.delivery.PulledLane;
import io.rowcast.spring.internal.mapping.RowMapper;
import io.rowcast.spring.internal.plan.OwnReads;
import io.rowcast.spring.internal.plan.Plan;
import io.rowcast.spring.internal.read.Rules;
import io.rowcast.spring.internal.setup.Deadline;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A feed. It outlasts a prompt restart that loses nothing and leaves it its columns. Otherwise it ends when Rowcast stops, since
 * its client can come back by itself.
 */
final class PulledSubscription implements Feed, LaneSubscription<PulledLane> {

    private final Hub hub;
    private final RowMapper mapper;

    private volatile Plan plan;
    private volatile PulledLane lane;
    private volatile Runnable signal = () -> {};
    private volatile boolean closed;

    private PulledSubscription(Hub hub, Plan plan, RowMapper mapper, PulledLane lane) {
        this.hub = hub;
        this.plan = plan;
        this.mapper = mapper;
        this.lane = lane;
    }

    static Feed open(Hub hub, Run run, Plan plan, RowMapper mapper, Deadline deadline) {
        return LaneSubscription.open(
                hub,
                run,
                plan,
                deadline,
                request -> run.delivery()
                        .pull(plan.id(), request, 0, plan.options().throttle()),
                lane -> new PulledSubscription(hub, plan, mapper, lane));
    }

    @Override
    public Lane lane() {
        return lane;
    }

    @Override
    public void pause(Run stopped) {}

    @Override
    public void strand() {
        close();
    }

    @Override
    public Runnable resume(Run run, Durables durables) {
        PulledLane former = lane;
        Deadline deadline = run.deadline();
        try {
            Plan next = run.planAgain(id(), plan.query(), plan.options(), deadline);
            if (former.isEmpty() && shapeOf(next).equals(shapeOf(plan)) && run.inherits(next)) {
                PulledLane heir = run.register(
                        next,
                        deadline,
                        request -> run.delivery()
                                .pull(
                                        id(),
                                        request,
                                        former.lastSequence(),
                                        next.options().throttle()));
                plan = next;
                lane = heir;
                endWith(heir);
                heir.onChange(() -> signal.run());
                signal.run();
            }
        } catch (RowcastException e) {
            SubscriptionFailure failure = new SubscriptionFailure(
                    id(),
                    e.code(),
                    "it has ended: " + e.detail(),
                    run.delivery().position());
            former.refuse(failure);
            run.delivery().report(failure);
        }
        former.close();
        if (closed) {
            close();
        }
        return () -> {};
    }

    @Override
    public RowMapper mapper() {
        return mapper;
    }

    @Override
    public Options options() {
        return plan.options();
    }

    @Override
    public List<Column> columns() {
        return plan.description().columns();
    }

    @Override
    public boolean hasSnapshot() {
        return plan.hasSnapshot();
    }

    @Override
    public boolean wasOpenedUnder(Rules rules) {
        QueryDescription description = plan.description();
        // Rules may have changed and then changed back.
        return !lane.hasStartedOver()
                && description.isCurrent(rules.access())
                && OwnReads.objection(options().audience(), description, rules) == null;
    }

    @Override
    public String id() {
        return lane.registration().id();
    }

    @Override
    public Tier tier() {
        return lane.registration().tier();
    }

    @Override
    public @Nullable String reason() {
        return lane.registration().reason();
    }

    @Override
    public boolean isRuleFolded() {
        return lane.registration().isRuleFolded();
    }

    @Override
    public String sql() {
        return plan.query().query().sql();
    }

    @Override
    public List<@Nullable Object> binds() {
        return plan.query().query().binds();
    }

    @Override
    public @Nullable SubscriptionFailure failure() {
        return lane.failure();
    }

    @Override
    public Backlog.@Nullable Entry poll() {
        return lane.poll();
    }

    @Override
    public boolean isDrained() {
        return lane.isDrained();
    }

    @Override
    public boolean isSuspended() {
        return lane.isSuspended();
    }

    @Override
    public boolean hasEnded() {
        PulledLane current = lane;
        // A lane is closed after its heir has taken its place.
        return current.hasEnded() && current.equals(lane);
    }

    @Override
    public void onChange(Runnable newSignal) {
        signal = newSignal;
        lane.onChange(newSignal);
    }

    @Override
    public void close() {
        closed = true;
        lane.close();
    }

    @Override
    public void delete() {
        close();
    }

    @Override
    public void endWith(PulledLane own) {
        own.whenEnded(isDenied -> {
            if (own.equals(lane)) {
                hub.forget(this);
            }
        });
    }

    private static List<String> shapeOf(Plan plan) {
        return plan.description().columns().stream()
                .map(column -> column.name() + " " + column.type())
                .toList();
    }
}
