package io.rowcast.spring.internal.live;

import static io.rowcast.internal.bridge.Bridge.BRIDGE;

import io.rowcast.RowcastException;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.plan.Plan;
import io.rowcast.spring.internal.plan.Planner;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.Discontinuity;
import java.time.Duration;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Keeps a new subscription from being planned for a schema that has just changed. Where it may have, capture is made to look,
 * and if it then starts again, planning is refused with {@code UNAVAILABLE}. Thread-safe.
 */
record StaleCatalog(Run run) implements Planner.Guard {

    private static final Log LOG = LogFactory.getLog(StaleCatalog.class);

    /** What the engine says of a column, a type or a label that it has not heard of. */
    private static final Set<String> SIGNS = Set.of("UNKNOWN_COLUMN", "TYPE_MISMATCH", "INVALID_VALUE");

    private static final Pattern ALL_COLUMNS = Pattern.compile("(?i)\\*\\s*+(,|from\\b)");

    @Override
    public void refused(RowcastException refusal, Deadline deadline) {
        if (SIGNS.contains(refusal.code())) {
            awaitLook(deadline);
        }
    }

    /** The database answers {@code select *} with the columns that it has, whichever the catalog has. */
    @Override
    public void planned(Plan plan, Deadline deadline) {
        if (plan.startsFromRead()
                && ALL_COLUMNS.matcher(plan.query().query().sql()).find()
                && !BRIDGE.ownTables(plan.description()).stream().allMatch(table -> hasItsColumns(table, deadline))) {
            awaitLook(deadline);
        }
    }

    private boolean hasItsColumns(Table table, Deadline deadline) {
        try {
            return run.database().questions().ask(deadline, reader -> BRIDGE.hasColumnsOf(reader, table));
        } catch (RowcastException e) {
            LOG.debug("The columns of " + table + " are left to its first read", e);
            return true;
        }
    }

    private void awaitLook(Deadline deadline) {
        // A stop would wait for this listener.
        if (run.delivery().ownsCurrentThread()) {
            return;
        }
        try {
            run.role().demand(deadline);
            run.delivery().awaitCapture(Deadline.after(Duration.ofMillis(deadline.remainingMillis() / 2)));
        } catch (RowcastException e) {
            if (Discontinuity.isBehind(e)) {
                throw e;
            }
            LOG.debug("Capture has not looked at the schema", e);
        }
        run.delivery().requireCapture();
    }
}
