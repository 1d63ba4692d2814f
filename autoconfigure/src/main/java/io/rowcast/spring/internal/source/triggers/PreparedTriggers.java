package io.rowcast.spring.internal.source.triggers;

import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Bookmark;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.Origin;
import io.rowcast.spring.internal.setup.Positions;
import io.rowcast.spring.internal.setup.SqlSession;
import io.rowcast.spring.internal.source.ChangeSource;
import io.rowcast.spring.internal.source.PreparedSource;
import io.rowcast.spring.internal.source.TransactionSink;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * A database whose watched tables have their triggers.
 *
 * @param reader the source's own connection for snapshots
 */
record PreparedTriggers(
        TriggerDatabase database,
        List<Watched> watched,
        ChangeLog log,
        SqlSession reader,
        Origin origin,
        Duration pollInterval)
        implements PreparedSource {

    @Override
    public Set<Table> tables() {
        return watched.stream().map(Watched::table).collect(Collectors.toUnmodifiableSet());
    }

    @Override
    public String tableIdentity(Table table) {
        return watched.stream()
                .filter(one -> one.table().equals(table))
                .map(one -> Integer.toString(one.id()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("The table is not watched"));
    }

    @Override
    public void nudge() throws SQLException {
        log.nudge();
    }

    @Override
    public String channel() {
        return "triggers and the table " + database.own(OwnNames.CHANGES);
    }

    @Override
    public ChangeSource newSource(TransactionSink sink, Consumer<Discontinuity> broken) {
        return new TriggerSource(this, sink, broken);
    }

    Bookmark leftOff() {
        return new Bookmark(Positions.text(log.released()), origin.bookmark().sourceIdentity());
    }
}
