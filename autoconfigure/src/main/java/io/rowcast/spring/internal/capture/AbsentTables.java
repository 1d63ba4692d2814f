package io.rowcast.spring.internal.capture;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.SetupException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * The tables that the application names, and that were dropped or renamed while it ran. A restart waits a little for them, since
 * a migration may be replacing them. Then it goes on without them, and looks out for their return. One thread at a time.
 */
final class AbsentTables {

    private static final Log LOG = LogFactory.getLog(AbsentTables.class);

    private static final Duration GRACE = Duration.ofSeconds(5);
    private static final long FIRST_PAUSE_MILLIS = 500;
    private static final long LONGEST_PAUSE_MILLIS = 10_000;

    /** Those that the last start went on without. */
    private Set<String> givenUp = Set.of();

    private @Nullable Deadline grace;
    private CountDownLatch stopped = new CountDownLatch(0);

    /** Fails the start, unless it is to go on without these. */
    void await(Set<Table> absent, boolean othersRemain) {
        Set<String> names = absent.stream().map(Table::sqlName).collect(Collectors.toSet());
        if (!givenUp.containsAll(names) && grace == null) {
            grace = Deadline.after(GRACE);
        }
        if (!absent.isEmpty() && (!othersRemain || (grace != null && !grace.hasPassed()))) {
            throw new SetupException(
                    "The watched tables " + absent + " have been dropped or renamed.",
                    "Create them again, or deploy a release that does not name them.");
        }
        givenUp = names;
        grace = null;
    }

    /** Until the next {@link #stop}, asks for a restart once one of them is back. */
    void lookOutFor(Set<Table> absent, DataSource database, Consumer<String> restart) {
        LOG.warn("Capture goes on without " + absent + ", which have been dropped or renamed");
        CountDownLatch own = new CountDownLatch(1);
        stopped = own;
        Thread thread = new Thread(() -> lookOut(absent, database, restart, own), "rowcast-absent-tables");
        thread.setDaemon(true);
        thread.start();
    }

    void stop() {
        stopped.countDown();
    }

    private static void lookOut(Set<Table> absent, DataSource database, Consumer<String> restart, CountDownLatch over) {
        try {
            for (long pause = FIRST_PAUSE_MILLIS;
                    !over.await(pause, TimeUnit.MILLISECONDS);
                    pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
                List<Table> back = found(absent, database);
                if (!back.isEmpty()) {
                    restart.accept("the tables " + back + " are back");
                    return;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static List<Table> found(Set<Table> absent, DataSource database) {
        try (Connection connection = database.getConnection()) {
            Catalog catalog = Catalog.read(connection);
            return absent.stream()
                    .filter(table ->
                            catalog.findTable(table.schema(), table.name()).isPresent())
                    .toList();
        } catch (SQLException | RuntimeException e) {
            LOG.debug("Could not look for the tables that have gone", e);
            return List.of();
        }
    }
}
