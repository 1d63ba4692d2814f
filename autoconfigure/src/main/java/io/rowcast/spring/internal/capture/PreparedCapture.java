package io.rowcast.spring.internal.capture;

import io.rowcast.engine.Table;
import io.rowcast.spring.internal.source.Capture;
import java.sql.SQLException;
import java.util.Set;

/** What set-up has made ready, as subscribers see it. */
record PreparedCapture(Set<Table> tables, Set<Table> partialOldRows, Nudger nudger) implements Capture {

    @Override
    public void nudge() throws SQLException {
        nudger.nudge();
    }
}
