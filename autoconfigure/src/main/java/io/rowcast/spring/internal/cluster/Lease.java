package io.rowcast.spring.internal.cluster;

import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.Login;
import io.rowcast.spring.internal.source.Cluster.Standing;
import io.rowcast.spring.internal.source.LeaseLock;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Holds a source's lease, or waits for it, from one opening to one close. No clock decides who holds it: a holder loses it only
 * when the database has ended its session, and learns that by finding another in its place. Thread-safe.
 */
public final class Lease implements AutoCloseable {

    private static final Log LOG = LogFactory.getLog(Lease.class);

    private static final Duration TICK = Duration.ofMillis(200);

    /** A look at the holder costs the server more than a tick. */
    private static final Duration LOOK_AT_HOLDER = Duration.ofMillis(500);

    /** Followers need a tick or two to show themselves to a new holder, or after a restart of the database. */
    private static final Duration REGROUPING = Duration.ofSeconds(1);

    /** A login on a busy server can take longer than a short time-out. */
    private static final Duration LEAST_PATIENCE = Duration.ofSeconds(8);

    private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(1);

    private final LeaseLock lock;
    private final Duration timeout;
    private final Runnable onChange;
    private final Thread thread = new Thread(this::keep, "rowcast-lease");
    private final CountDownLatch closing = new CountDownLatch(1);

    private volatile long term;
    private volatile boolean company;
    private volatile Standing standing = new Standing(false, null, Instant.now());

    // These are for one thread at a time.
    private LeaseLock.@Nullable Session session;
    private boolean locked;
    private long terms;
    private Deadline nextLook = Deadline.after(Duration.ZERO);
    private Deadline regrouped = Deadline.after(Duration.ZERO);
    private boolean warned;

    /**
     * Touches nothing yet.
     *
     * @param timeout how long another holder may be silent before this instance ends its session
     * @param onChange is told of each later {@link #term}, on the lease's thread, and must not block
     */
    public Lease(LeaseLock lock, Duration timeout, Runnable onChange) {
        this.lock = lock;
        this.timeout = timeout;
        this.onChange = onChange;
    }

    /** Returns once it holds the lease, or has found it held. */
    public void open() throws SQLException {
        try {
            tick();
        } catch (SQLException | RuntimeException e) {
            disconnect();
            throw e;
        }
        thread.setDaemon(true);
        thread.start();
    }

    /** 0 while it is not held, and otherwise a number that stays the same until another instance is seen to hold it. */
    public long term() {
        return term;
    }

    /** Whether another instance holds it, or waits for it. */
    public boolean hasCompany() {
        return company;
    }

    public Standing standing() {
        return standing;
    }

    /** The holder's way to the database: its successor ends these connections, and no more can be made. */
    public Login fenced(Login login) {
        return new Login(login.url(), login.configuredUrl(), login.properties(), lock::admit);
    }

    /** Frees the lease at once, unless the database is out of reach. */
    @Override
    public void close() {
        closing.countDown();
        Deadline.after(CLOSE_PATIENCE).join(thread);
    }

    private void keep() {
        try {
            long before = term;
            while (!closing.await(TICK.toMillis(), TimeUnit.MILLISECONDS)) {
                tryTick();
                if (term != before) {
                    before = term;
                    onChange.run();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            disconnect();
        }
    }

    private void tryTick() {
        try {
            tick();
            warned = false;
        } catch (SQLException | RuntimeException e) {
            if (!warned) {
                warned = true;
                LOG.warn("The lease's connection has failed, and is made again: " + e.getMessage());
            }
            disconnect();
        }
    }

    private void tick() throws SQLException {
        LeaseLock.Session open = session;
        if (open == null) {
            open = lock.connect(Collections.max(List.of(timeout, LEAST_PATIENCE)));
            session = open;
            nextLook = Deadline.after(Duration.ZERO);
        }
        if (!locked && open.tryTake()) {
            locked = true;
            regrouped = Deadline.after(REGROUPING);
            note(true, open.holder());
            term = term == 0 ? ++terms : term;
        }
        if (locked) {
            company = open.isFollowed() || (company && !regrouped.hasPassed());
        } else if (nextLook.hasPassed()) {
            company = true;
            watch(open);
        }
    }

    private void watch(LeaseLock.Session open) throws SQLException {
        LeaseLock.Holder holder = open.holder();
        if (holder == null) {
            return;
        }
        if (holder.isOwn()) {
            // The server has not noticed that this instance's last connection broke.
            open.depose(holder);
            return;
        }
        term = 0;
        note(false, holder);
        nextLook = Deadline.after(LOOK_AT_HOLDER);
        if (holder.silence().compareTo(timeout) >= 0) {
            LOG.warn("The lease's holder, " + standing.holder() + ", has been silent for "
                    + holder.silence().toMillis() + " ms, so its session is ended");
            open.depose(holder);
        }
    }

    private void note(boolean isHolder, LeaseLock.@Nullable Holder holder) {
        String name = holder == null
                ? null
                : "session " + holder.session() + (holder.address() == null ? "" : " from " + holder.address());
        Standing known = standing;
        if (!known.equals(new Standing(isHolder, name, known.since()))) {
            standing = new Standing(isHolder, name, Instant.now());
        }
    }

    private void disconnect() {
        locked = false;
        LeaseLock.Session open = session;
        session = null;
        try {
            if (open != null) {
                open.close();
            }
        } catch (SQLException e) {
            LOG.debug("The lease's connection did not close in order", e);
        }
    }
}
