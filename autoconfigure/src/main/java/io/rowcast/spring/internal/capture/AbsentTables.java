package io.rowcast.spring.internal.capture;

import static io.rowcast.internal.bridge.Bridge.BRIDGE;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.setup.UnfitTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * The tables that the application names, and that were dropped, renamed or made unfit to watch while it ran. A restart waits a
 * little for one that has gone, since a migration may be replacing it. Then it goes on without them, and looks out for their
 * return. One thread at a time.
 */
final class AbsentTables {

    private static final Log LOG = LogFactory.getLog(AbsentTables.class);

    private static final Duration GRACE = Duration.ofSeconds(5);
    private static final long FIRST_PAUSE_MILLIS = 500;
    private static final long LONGEST_PAUSE_MILLIS = 10_000;

    /** By name, those that the start in progress has been refused for. */
    private final Map<String, UnfitTable> unfit = new HashMap<>();

    /** Those that had gone, and that the last start went on without. */
    private Set<String> givenUp = Set.of();

    private @Nullable Deadline grace;
    private CountDownLatch stopped = new CountDownLatch(0);

    /** Fails the start, unless it is to go on without these. */
    void await(Set<Table> absent, boolean othersRemain) {
        if (!othersRemain && !unfit.isEmpty()) {
            throw new SetupException(
                    "No table is left to watch.",
                    unfit.values().stream().map(UnfitTable::reason).collect(Collectors.joining(" ")));
        }
        Set<String> names = absent.stream().map(Table::sqlName).collect(Collectors.toSet());
        if (!givenUp.containsAll(names) && grace == null) {
            grace = Deadline.after(GRACE);
        }
        if (!absent.isEmpty() && (!othersRemain || areAwaited())) {
            throw new SetupException(
                    "The watched tables " + absent + " have been dropped or renamed.",
                    "Create them again, or deploy a release that does not name them.");
        }
        givenUp = names;
        grace = null;
    }

    /** Whether starts are failing only for now, to give a migration time. */
    boolean areAwaited() {
        return grace != null && !grace.hasPassed();
    }

    /** Each start tries them all. */
    void forgetUnfit() {
        unfit.clear();
    }

    /** Whether the start is worth making again, now without a table. */
    boolean setAside(RuntimeException failure) {
        UnfitTable blamed = failure instanceof SetupException refusal ? refusal.unfit() : null;
        return blamed != null && unfit.putIfAbsent(blamed.table().sqlName(), blamed) == null;
    }

    /** Why each of the catalog's tables that has been set aside cannot be watched. */
    Map<Table, String> unfitIn(Catalog catalog) {
        Map<Table, String> reasons = new HashMap<>();
        unfit.values().forEach(one -> find(one.table(), catalog).ifPresent(table -> reasons.put(table, one.reason())));
        return reasons;
    }

    /** Until the next {@link #stop}, asks for a restart once one of them is back. */
    void lookOutFor(Set<Table> absent, DataSource database, Consumer<String> restart) {
        List<UnfitTable> refused = List.copyOf(unfit.values());
        refused.forEach(one -> LOG.warn("Capture goes on without " + one.table() + ". " + one.reason()));
        if (!absent.isEmpty()) {
            LOG.warn("Capture goes on without " + absent + ", which have been dropped or renamed");
        } else if (refused.isEmpty()) {
            return;
        }
        CountDownLatch own = new CountDownLatch(1);
        stopped = own;
        Thread thread = new Thread(
                () -> lookOut(() -> found(absent, refused, database), restart, own), "rowcast-absent-tables");
        thread.setDaemon(true);
        thread.start();
    }

    void stop() {
        stopped.countDown();
    }

    private static void lookOut(Supplier<List<Table>> look, Consumer<String> restart, CountDownLatch over) {
        try {
            for (long pause = FIRST_PAUSE_MILLIS;
                    !over.await(pause, TimeUnit.MILLISECONDS);
                    pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
                List<Table> back = look.get();
                if (!back.isEmpty()) {
                    restart.accept("the tables " + back + " may be watched again");
                    return;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static List<Table> found(Set<Table> absent, List<UnfitTable> refused, DataSource database) {
        List<Table> back = new ArrayList<>();
        try (Connection connection = database.getConnection()) {
            Catalog catalog = Catalog.read(connection);
            absent.forEach(table -> find(table, catalog).ifPresent(back::add));
            for (UnfitTable one : refused) {
                Table now = find(one.table(), catalog).orElse(null);
                if (now != null
                        && (!BRIDGE.isDefinedAs(one.table(), now)
                                || one.mended().passes())) {
                    back.add(now);
                }
            }
        } catch (SQLException | RuntimeException e) {
            LOG.debug("Could not look for the tables that are not watched", e);
        }
        return back;
    }

    private static Optional<Table> find(Table former, Catalog catalog) {
        return catalog.findTable(former.schema(), former.name());
    }
}
