package io.rowcast.spring.internal.capture;

import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.CaptureTarget;
import io.rowcast.spring.internal.source.Capture;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What set-up has made ready, as subscribers see it. */
record PreparedCapture(CaptureTarget target, Nudger nudger, Consumer<String> restarter) implements Capture {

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
    public String sourceIdentity() {
        return target.origin().bookmark().sourceIdentity();
    }

    @Override
    public String tableIdentity(Table table) {
        return Objects.requireNonNull(target.tableIdentities().get(table), "The table is not watched")
                .text();
    }

    @Override
    public String startPosition() {
        return target.origin().bookmark().position();
    }

    @Override
    public boolean slotExisted() {
        return target.origin().slotExisted();
    }

    @Override
    public @Nullable String gap() {
        return target.origin().gap();
    }

    @Override
    public void nudge() throws SQLException {
        nudger.nudge();
    }

    @Override
    public void restart(String reason) {
        restarter.accept(reason);
    }
}
