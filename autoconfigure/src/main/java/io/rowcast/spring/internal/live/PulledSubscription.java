package io.rowcast.spring.internal.live;

import io.rowcast.SubscriptionFailure;
import io.rowcast.Tier;
import io.rowcast.engine.Backlog;
import io.rowcast.engine.Column;
import io.rowcast.engine.Query;
import io.rowcast.engine.QueryDescription;
import io.rowcast.spring.internal.definition.Options;
import io.rowcast.spring.internal.delivery.PulledLane;
import io.rowcast.spring.internal.mapping.RowMapper;
import io.rowcast.spring.internal.read.Rules;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A feed. It ends when Rowcast stops, since its client can come back by itself. */
record PulledSubscription(Query query, QueryDescription description, RowMapper mapper, Options options, PulledLane lane)
        implements Feed {

    @Override
    public List<Column> columns() {
        return description.columns();
    }

    @Override
    public boolean hasSnapshot() {
        return description.hasSnapshot();
    }

    @Override
    public boolean wasOpenedUnder(Rules rules) {
        // Rules may have changed and then changed back.
        return !lane.hasStartedOver()
                && description.isCurrent(rules.access())
                && OwnReads.objection(options.audience(), description, rules) == null;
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
        return query.sql();
    }

    @Override
    public List<@Nullable Object> binds() {
        return query.binds();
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
        return lane.hasEnded();
    }

    @Override
    public void onChange(Runnable signal) {
        lane.onChange(signal);
    }

    @Override
    public void close() {
        lane.close();
    }

    @Override
    public void delete() {
        close();
    }
}
