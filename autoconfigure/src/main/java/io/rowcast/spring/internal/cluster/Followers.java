package io.rowcast.spring.internal.cluster;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.source.CaptureException;
import io.rowcast.spring.internal.source.pieces.Outline;
import io.rowcast.spring.internal.store.RelayTables;
import io.rowcast.spring.internal.store.RelayTables.Reader;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** The followers, as the holder has last read them. It times their silence by its own clock. One thread at a time. */
final class Followers {

    private static final Log LOG = LogFactory.getLog(Followers.class);

    private final RelayTables tables;
    private final Duration timeout;
    private Map<Long, Follower> known = Map.of();

    Followers(RelayTables tables, Duration timeout) {
        this.tables = tables;
        this.timeout = timeout;
    }

    /**
     * Reads them again, and removes those that have been silent for too long.
     *
     * @param afterOutage whether the store has been out of reach, which has silenced them too
     */
    void refresh(boolean afterOutage) {
        Map<Long, Follower> present = new HashMap<>();
        for (Reader reader : tables.readers()) {
            Follower earlier = known.get(reader.id());
            if (afterOutage || earlier == null || earlier.row().beats() != reader.beats()) {
                present.put(reader.id(), new Follower(reader, needsOf(reader), Deadline.after(timeout)));
            } else if (earlier.silent().hasPassed()) {
                LOG.info("A follower has been silent for " + timeout.toSeconds()
                        + " s, and loses its place in the relay");
                tables.remove(reader.id());
            } else {
                present.put(reader.id(), earlier);
            }
        }
        known = present;
    }

    boolean isEmpty() {
        return known.isEmpty();
    }

    /** Those that they need, and that the catalog has. */
    Set<Table> tables(Catalog catalog) {
        return needs().stream()
                .flatMap(outline -> outline.tables(catalog).stream())
                .collect(Collectors.toSet());
    }

    Set<Outline> needs() {
        return known.values().stream().map(Follower::needs).collect(Collectors.toSet());
    }

    /** For all but those with these needs. */
    Tee.Service service(Set<Outline> unmet) {
        return new Tee.Service(
                known.values().stream()
                        .filter(one -> !unmet.contains(one.needs()))
                        .map(one -> one.row().request())
                        .collect(Collectors.toSet()),
                known.values().stream().anyMatch(one -> one.row().wantsRows()));
    }

    /** How far all have read. */
    long readTo() {
        return known.values().stream()
                .mapToLong(one -> one.row().readTo())
                .min()
                .orElse(Long.MAX_VALUE);
    }

    private static Outline needsOf(Reader reader) {
        try {
            return Outline.parse(reader.outline());
        } catch (CaptureException laterRelease) {
            // It finds out from the answer whether that is enough.
            return new Outline(List.of());
        }
    }

    private record Follower(Reader row, Outline needs, Deadline silent) {}
}
