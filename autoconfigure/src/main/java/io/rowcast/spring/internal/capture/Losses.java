package io.rowcast.spring.internal.capture;

import io.rowcast.spring.internal.setup.CaptureTarget;
import io.rowcast.spring.internal.setup.Discontinuity;
import io.rowcast.spring.internal.setup.TableIdentity;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** What this process knows to be lost, which it tells the next start. Without a store, nothing else remembers it. */
final class Losses {

    private static final Log LOG = LogFactory.getLog(Losses.class);

    private volatile @Nullable Discontinuity found;
    private Map<String, TableIdentity> tablesAtLastStart = Map.of();

    /** On any thread. */
    void note(Discontinuity discontinuity) {
        if (discontinuity.kind() != Discontinuity.Kind.KEPT) {
            found = discontinuity;
        }
    }

    /** Why there is a gap, whatever the next start finds in the database. */
    @Nullable
    String gap(boolean stored) {
        Discontinuity known = found;
        return known == null || (stored && known.kind() == Discontinuity.Kind.PASSED) ? null : known.reason();
    }

    /** A store finds these by itself, from the tables' identities. */
    void logReplacedTables(CaptureTarget target) {
        target.tableIdentities().forEach((table, now) -> {
            TableIdentity then = tablesAtLastStart.get(table.sqlName());
            if (then != null && !then.equals(now) && target.origin().gap() == null) {
                LOG.error("There is a gap in the captured changes: " + now.lossSince(then, table)
                        + ". Its subscriptions are reset.");
            }
        });
    }

    /** The subscribers of this start have been told. */
    void reported(CaptureTarget target) {
        found = null;
        tablesAtLastStart = target.tableIdentities().entrySet().stream()
                .collect(Collectors.toMap(table -> table.getKey().sqlName(), Map.Entry::getValue));
    }
}
