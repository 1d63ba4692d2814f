package io.rowcast.spring.internal.source;

import io.rowcast.spring.internal.setup.Login;
import io.rowcast.spring.internal.setup.SetupSettings;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each start its role among the instances that run under one source's name. It lives as long as the context. */
public interface Cluster {

    /** Takes no lease, so that a second instance has to wait for the first to stop. */
    Cluster NONE = SourceKind::newSetup;

    /** Joins the others, unless it is among them from an earlier start. */
    SourceSetup newSetup(SourceKind kind, Login login, String name, SetupSettings settings) throws SQLException;

    /** Gives up the lease. It follows a start that has failed, and a stop that no start follows at once. */
    default void leave() {}

    /** Null unless it is among the others. Waits for nothing. */
    default @Nullable Standing standing() {
        return null;
    }

    /** The numbers of those that this instance runs; null unless shards are spread one by one. Waits for nothing. */
    default @Nullable List<Integer> shards() {
        return null;
    }

    /**
     * The lease, as this instance last saw it.
     *
     * @param holder its session's number in the database, and its client's address; null while that is not known
     * @param since when this instance first saw that holder
     */
    record Standing(boolean isHolder, @Nullable String holder, Instant since) {}
}
