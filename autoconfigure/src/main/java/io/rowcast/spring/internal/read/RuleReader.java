package io.rowcast.spring.internal.read;

import static io.rowcast.internal.bridge.Bridge.BRIDGE;

import io.rowcast.RowcastException;
import io.rowcast.engine.AccessRules;
import io.rowcast.engine.JdbcReader;
import io.rowcast.spring.internal.jpa.EntityRules;
import io.rowcast.spring.internal.setup.Deadline;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Reads roles, grants and policies, on a thread of its own and once for all who ask together. Thread-safe. */
public final class RuleReader {

    private static final String CHANGED_MEANWHILE = "40001";
    private static final String NO_PRIVILEGE = "42501";
    private static final String LOCKED = "55P03";
    private static final int ATTEMPTS = 3;

    private final Readers readers;
    private final EntityRules own;
    private final Duration maxAge;
    private final SharedCall<Rules> calls;
    private volatile @Nullable Reading last;
    private volatile String whyUnknown = "";
    private volatile Runnable signal = () -> {};

    RuleReader(Readers readers, EntityRules own, Duration maxAge, Threads threads) {
        this.readers = readers;
        this.own = own;
        this.maxAge = maxAge;
        this.calls = new SharedCall<>("rules", threads, this::ask);
    }

    /** Rules that have all that has been committed by now. */
    public Future<Rules> next() {
        return calls.next();
    }

    public Rules read(Deadline deadline) {
        return Waits.until(deadline, next(), Questions::late);
    }

    /** The last that were read; null if that is too long ago. */
    public @Nullable Rules recent() {
        Reading reading = last;
        return reading == null || reading.isOlderThan(maxAge) ? null : reading.rules();
    }

    /** The last that were read, however long ago. Nothing may be authorised by them. */
    public @Nullable Rules last() {
        Reading reading = last;
        return reading == null ? null : reading.rules();
    }

    /** Whether what was authorised under this version may be delivered. */
    public boolean vouchesFor(long version) {
        Rules rules = recent();
        return rules != null && rules.version() == version;
    }

    /** Why the last attempt failed. */
    public String whyUnknown() {
        String reason = whyUnknown;
        return reason.isEmpty() ? "the database has not answered" : reason;
    }

    /** Sets what is run when there is a new version. It must not wait. */
    public void onNewVersion(Runnable newSignal) {
        signal = newSignal;
    }

    void close() {
        calls.close();
    }

    private Rules ask() {
        Reading before = last;
        Reading reading = readAfter(before);
        last = reading;
        whyUnknown = "";
        Rules rules = reading.rules();
        if (before != null && before.isOlderThan(maxAge) && rules.equals(before.rules())) {
            // Deliveries may have stopped meanwhile, and only a review wakes them.
            rules = new Rules(rules.access(), rules.ownRole(), rules.version() + 1, rules.assumable());
            last = new Reading(rules, reading.stamp(), reading.askedAt());
        }
        if (before != null && rules.version() != before.rules().version()) {
            signal.run();
        }
        return rules;
    }

    private Reading readAfter(@Nullable Reading before) {
        for (int attempt = 1; ; attempt++) {
            try {
                return readers.use(reader -> read(reader, before));
            } catch (SQLException e) {
                if (attempt == ATTEMPTS || !CHANGED_MEANWHILE.equals(e.getSQLState())) {
                    throw unknown(explain(e), e);
                }
            } catch (RowcastException e) {
                throw unknown(e.detail(), e);
            }
        }
    }

    private Reading read(JdbcReader reader, @Nullable Reading before) throws SQLException {
        long now = System.nanoTime();
        // First, so that what changes during the read gives another stamp the next time.
        String stamp = BRIDGE.accessStamp(reader);
        if (before != null && before.stamp().equals(stamp)) {
            return new Reading(before.rules(), stamp, now);
        }
        AccessRules access = own.addTo(BRIDGE.accessRules(reader));
        if (before != null && before.rules().access().equals(access)) {
            return new Reading(before.rules(), stamp, now);
        }
        long version = before == null ? 1 : before.rules().version() + 1;
        return new Reading(new Rules(access, BRIDGE.role(reader), version, ConcurrentHashMap.newKeySet()), stamp, now);
    }

    private RowcastException unknown(String reason, Exception cause) {
        whyUnknown = reason;
        return new RowcastException("UNAVAILABLE", reason, cause);
    }

    private static String explain(SQLException failure) {
        return switch (String.valueOf(failure.getSQLState())) {
            case LOCKED -> "policies cannot be read while another session holds an exclusive lock on their tables";
            case CHANGED_MEANWHILE, NO_PRIVILEGE -> "policies cannot be read: " + failure.getMessage();
            default -> Readers.unavailable(failure).detail();
        };
    }

    /** @param askedAt by {@link System#nanoTime} */
    private record Reading(Rules rules, String stamp, long askedAt) {

        boolean isOlderThan(Duration age) {
            return System.nanoTime() - askedAt > age.toNanos();
        }
    }
}
