package io.rowcast.spring.internal.source.slot;

import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.Origin;
import io.rowcast.spring.internal.setup.postgres.CaptureTarget;
import io.rowcast.spring.internal.source.ChangeSource;
import io.rowcast.spring.internal.source.PreparedSource;
import io.rowcast.spring.internal.source.TransactionSink;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A replication slot of PostgreSQL's that is ready to stream. */
record PreparedSlot(CaptureTarget target, Nudger nudger, SlotSource.Factory sources) implements PreparedSource {

    @Override
    public Set<Table> tables() {
        return Collections.unmodifiableSet(target.tables().keySet());
    }

    @Override
    public Set<Table> partialOldRows() {
        return target.partialOldRows();
    }

    @Override
    public Set<Table> withoutOldKeys() {
        return target.tables().entrySet().stream()
                .filter(table -> partialOldRows().contains(table.getKey())
                        && table.getValue().omitsPrimaryKey())
                .map(Map.Entry::getKey)
                .collect(Collectors.toUnmodifiableSet());
    }

    @Override
    public String tableIdentity(Table table) {
        return target.schema().versionOf(table).text();
    }

    @Override
    public ByteBuffer notes() {
        return target.schema().notes();
    }

    @Override
    public Origin origin() {
        return target.origin();
    }

    @Override
    public void nudge() throws SQLException {
        nudger.nudge();
    }

    @Override
    public String channel() {
        return "replication slot " + target.slot().name();
    }

    @Override
    public ChangeSource newSource(TransactionSink sink, Consumer<Discontinuity> broken) {
        return sources.create(target, sink, broken);
    }
}
