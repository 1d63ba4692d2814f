package io.rowcast.spring.internal.plan;

import static io.rowcast.internal.bridge.Bridge.BRIDGE;

import io.rowcast.Caller;
import io.rowcast.RowcastException;
import io.rowcast.engine.Catalog;
import io.rowcast.engine.Inspection;
import io.rowcast.engine.Request;
import io.rowcast.spring.internal.delivery.Delivery;
import io.rowcast.spring.internal.read.DatabaseAccess;
import io.rowcast.spring.internal.read.Questions;
import io.rowcast.spring.internal.read.SharedCall;
import io.rowcast.spring.internal.read.Waits;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.Discontinuity;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Notices that a view of the database has been redefined, has gone or is back, from one start to one stop. It inspects one query
 * again for each set of views that have been read, and has capture start again if the answer is another. Thread-safe.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Whatever fails is tried again after the interval.
public final class ViewWatch {

    private static final Log LOG = LogFactory.getLog(ViewWatch.class);
    private static final int MOST_QUERIES = 200;

    /** The refusals that DDL can cause and cure. */
    private static final Set<String> OF_THE_SCHEMA =
            Set.of("UNKNOWN_TABLE", "UNKNOWN_COLUMN", "UNSUPPORTED_TABLE", "TYPE_MISMATCH", "INVALID_SQL");

    private final DatabaseAccess database;
    private final Catalog catalog;
    private final Supplier<DataSource> pool;
    private final SharedCall<Boolean> looks;

    /** Each with a query that has had that answer. */
    private final Map<Answer, Request> answers = new ConcurrentHashMap<>();

    /** Those whose query was refused at the last look. A migration may drop a view, and create it a moment later. */
    private final Set<Answer> lapsed = ConcurrentHashMap.newKeySet();

    private volatile @Nullable Consumer<String> restart;

    public ViewWatch(DatabaseAccess database, Catalog catalog, Supplier<DataSource> pool) {
        this.catalog = catalog;
        this.pool = pool;
        this.database = database;
        this.looks = new SharedCall<>("views", database.threads(), this::look);
    }

    void accepted(Request request, @Nullable Caller caller, Inspection inspection) {
        String views = BRIDGE.views(inspection);
        if (!views.isEmpty()) {
            remember(new Answer(caller, views), request);
        }
    }

    /** Only the subscriptions that a start refuses wait for a view. A later one ends with its refusal. */
    void refused(Request request, @Nullable Caller caller, RowcastException refusal) {
        if (restart == null && OF_THE_SCHEMA.contains(refusal.code())) {
            remember(new Answer(caller, refusal.detail()), request);
        }
    }

    public void start(Delivery delivery, Consumer<String> restarter) {
        restart = restarter;
        delivery.every(database.settings().rulesInterval(), () -> {
            if (!answers.isEmpty()) {
                looks.next();
            }
        });
    }

    public void stop() {
        looks.close();
    }

    /** Refuses with {@code UNAVAILABLE} if capture starts again for a view that has changed before the call. */
    public void catchUp(Deadline deadline) {
        Future<Boolean> look = answers.isEmpty() ? null : looks.next();
        if (look != null && Waits.isDoneBy(deadline, look) && Waits.until(deadline, look, Questions::late)) {
            Discontinuity cause = Discontinuity.altered("a view has changed");
            throw new RowcastException("UNAVAILABLE", "capture starts again, since " + cause.reason(), cause);
        }
    }

    private synchronized void remember(Answer answer, Request request) {
        // Callers of one role differ in their settings, which do not change what a name stands for.
        if (answers.size() < MOST_QUERIES && answers.keySet().stream().noneMatch(answer::isLike)) {
            answers.put(answer, request);
        }
    }

    private boolean look() {
        Consumer<String> restarter = restart;
        boolean changed = restarter != null
                && answers.entrySet().stream().anyMatch(entry -> hasChanged(entry.getKey(), entry.getValue()));
        if (restarter != null && changed) {
            restarter.accept("a view that a subscription reads has been redefined, dropped or created");
        }
        return changed;
    }

    private boolean hasChanged(Answer was, Request request) {
        Deadline deadline = Deadline.after(database.settings().startTimeout());
        try {
            Inspection now = database.questions().ask(deadline, was.caller, reader -> reader.inspect(request));
            lapsed.remove(was);
            return !BRIDGE.views(now).equals(was.text);
        } catch (RowcastException refusal) {
            LOG.debug("A query that reads a view is refused with " + refusal.code());
            if (refusal.detail().equals(was.text)) {
                return refusal.code().equals("UNKNOWN_TABLE") && hasAppeared(was.text);
            }
            return OF_THE_SCHEMA.contains(refusal.code()) && !lapsed.add(was);
        }
    }

    /** Only on PostgreSQL does an inspection find a view that the catalog lacks. */
    private boolean hasAppeared(String refusal) {
        try (Connection connection = pool.get().getConnection()) {
            return Catalog.read(connection).tables().stream()
                    .filter(table ->
                            catalog.findTable(table.schema(), table.name()).isEmpty())
                    .anyMatch(table -> refusal.toLowerCase(Locale.ROOT)
                            .contains(table.name().toLowerCase(Locale.ROOT)));
        } catch (SQLException e) {
            LOG.debug("Could not look for a view that has gone", e);
            return false;
        }
    }

    /** @param text the views' definitions, or why the query is refused */
    private record Answer(@Nullable Caller caller, String text) {

        boolean isLike(Answer other) {
            return text.equals(other.text) && Objects.equals(role(), other.role());
        }

        private @Nullable String role() {
            return caller == null ? null : caller.role();
        }
    }
}
