package io.rowcast.spring.internal.capture;

import io.rowcast.engine.Table;
import io.rowcast.spring.internal.source.Capture;
import io.rowcast.spring.internal.source.PreparedSource;
import io.rowcast.spring.internal.source.Role;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What set-up has made ready, as subscribers see it. */
public record PreparedCapture(PreparedSource source, Role role, Consumer<String> restarter) implements Capture {

    @Override
    public Set<Table> tables() {
        return source.tables();
    }

    @Override
    public Set<Table> partialOldRows() {
        return source.partialOldRows();
    }

    @Override
    public Set<Table> withoutOldKeys() {
        return source.withoutOldKeys();
    }

    @Override
    public String sourceIdentity() {
        return source.origin().bookmark().sourceIdentity();
    }

    @Override
    public String tableIdentity(Table table) {
        return source.tableIdentity(table);
    }

    @Override
    public String startPosition() {
        return source.origin().bookmark().position();
    }

    @Override
    public @Nullable ByteBuffer notes() {
        return source.notes();
    }

    @Override
    public boolean slotExisted() {
        return source.origin().slotExisted();
    }

    @Override
    public @Nullable String gap() {
        return source.origin().gap();
    }

    @Override
    public void nudge() throws SQLException {
        source.nudge();
    }

    @Override
    public void restart(String reason) {
        restarter.accept(reason);
    }
}
