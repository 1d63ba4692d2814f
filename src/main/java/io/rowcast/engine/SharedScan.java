package io.rowcast.engine;

import io.rowcast.internal.retain.Scan;
import io.rowcast.internal.retain.ScanSpec;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A scan, and the queries that use it. Several may be of one result, and come and go on their own. */
final class SharedScan {
    final SharedRows rows;
    final ScanSpec spec;
    final Scan scan;
    final Set<RetainedPart> users = new LinkedHashSet<>();

    /** Null unless it is being read, or waits for the changes to catch up with its read. */
    @Nullable
    ScanLoad load;

    private int durableUsers;

    SharedScan(SharedRows rows, ScanSpec spec) {
        this.rows = rows;
        this.spec = spec;
        this.scan = rows.store.newScan(spec);
    }

    boolean needsRead() {
        return !scan.isLive() && load == null;
    }

    /** Whether every transaction that commits from now on will reach it. */
    boolean hasBeenRead() {
        return scan.isLive() || (load != null && load.isInstalled());
    }

    /** Makes it live, if its store has all its rows already. */
    void activateIfCovered() {
        if (needsRead() && rows.store.covers(scan)) {
            activate();
        }
    }

    /** Makes it live. Its store must have all its rows. */
    void activate() {
        if (!scan.isLive()) {
            if (load != null) {
                load.end();
            }
            rows.store.activate(scan);
            tellUsers();
        }
    }

    /** It has become live, or its load has come to nothing. */
    void tellUsers() {
        results().forEach(RetainedResult::proceed);
    }

    List<RetainedResult> results() {
        return users.stream().map(user -> user.result).distinct().toList();
    }

    /** One more durable result relies on it, which is live, or with -1 one fewer. */
    void countDurableUser(int change) {
        durableUsers += change;
        rows.store.setDurable(scan, durableUsers > 0);
        rows.saved.countUser(change);
    }

    void leave(RetainedPart user) {
        if (users.remove(user) && users.isEmpty()) {
            if (load != null) {
                load.end();
            }
            rows.remove(this);
        } else if (load != null && load.reader.equals(user) && user.result.viewer() != null) {
            // The database showed what that caller's memberships allowed, and nobody follows those any longer.
            load.abandon();
        }
    }
}
