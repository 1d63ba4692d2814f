package io.rowcast.spring.internal.setup.postgres;

import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Deadline;
import io.rowcast.spring.internal.setup.SetupSettings;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Gives new partitions the full replica identity, which they do not inherit, and warns of what lacks it. One thread at a time. */
final class FullIdentities {

    private static final Log LOG = LogFactory.getLog(FullIdentities.class);

    /** Capture waits while an attempt does. */
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(30);

    private final DirectConnections connections;
    private final SetupSettings settings;
    private final Set<Table> partial;

    /** The oids of the partitions that have had it. */
    private final Map<Table, Set<String>> settled = new HashMap<>();

    private final Map<Table, List<String>> reported = new HashMap<>();
    private Deadline nextAttempt = Deadline.after(Duration.ZERO);

    /** @param partial the tables that set-up has left without it, and has warned of */
    FullIdentities(DirectConnections connections, SetupSettings settings, Set<Table> partial) {
        this.connections = connections;
        this.settings = settings;
        this.partial = partial;
    }

    void begin(Table table, TableLook look) {
        reported.put(table, partial.contains(table) ? lacking(look) : List.of());
        settled.put(table, new HashSet<>());
        settle(table, look);
    }

    void check(Table table, TableLook look) {
        Set<String> known = settle(table, look);
        List<String> lacking = new ArrayList<>(lacking(look));
        for (TableLook.Partition partition : look.partitions().values()) {
            if (!known.contains(partition.oid()) && !settings.verifyOnly() && give(partition.name())) {
                lacking.remove(partition.name());
            }
        }
        if (!reported.getOrDefault(table, List.of()).containsAll(lacking)) {
            LOG.warn("Updates and deletes in " + String.join(", ", lacking) + " do not log the old row, so"
                    + " subscriptions on " + table + " that need it will report a failure. Run: "
                    + lacking.stream().map(TableState::fullIdentitySql).collect(Collectors.joining("; ")));
        }
        reported.put(table, lacking);
    }

    /** Whoever takes the identity from a partition that has had it means to. */
    private Set<String> settle(Table table, TableLook look) {
        Set<String> known = Objects.requireNonNull(settled.get(table));
        known.retainAll(look.partitions().keySet());
        look.partitions().values().stream()
                .filter(TableLook.Partition::fullIdentity)
                .forEach(partition -> known.add(partition.oid()));
        return known;
    }

    private boolean give(String partition) {
        if (!nextAttempt.hasPassed()) {
            return false;
        }
        String sql = TableState.fullIdentitySql(partition);
        try (SqlSession session = new SqlSession(connections.open(AFTER_FAILURE))) {
            session.execute("set synchronous_commit = local; set lock_timeout = "
                    + settings.lockTimeout().toMillis());
            session.execute(sql);
            LOG.info("Preparing for capture: " + sql);
            return true;
        } catch (SQLException e) {
            LOG.debug("A new partition could not be given the full replica identity", e);
            nextAttempt = Deadline.after(AFTER_FAILURE);
            return false;
        }
    }

    private static List<String> lacking(TableLook look) {
        return Stream.concat(
                        Stream.of(look.name()).filter(root -> !look.fullIdentity()),
                        look.partitions().values().stream()
                                .filter(partition -> !partition.fullIdentity())
                                .map(TableLook.Partition::name))
                .toList();
    }
}
