package io.rowcast.spring.internal.operations;

import io.rowcast.spring.internal.setup.SqlSession;
import io.rowcast.spring.internal.setup.postgres.DirectConnections;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * What PostgreSQL says of the replication slot. Any instance can ask, whether or not it reads the slot.
 *
 * @param retainedBytes the log that the server keeps for it
 * @param unconfirmedBytes the log past its position
 * @param headroomBytes how much more can be written before it is lost; null without a limit
 */
record Slot(
        Status status,
        @Nullable Long retainedBytes,
        @Nullable Long unconfirmedBytes,
        @Nullable Long headroomBytes) {

    static final Slot UNKNOWN = new Slot(Status.UNKNOWN, null, null, null);

    private static final Slot MISSING = new Slot(Status.MISSING, null, null, null);
    private static final Duration SILENCE = Duration.ofSeconds(10);

    private static final String QUERY = """
            select case when wal_status = 'lost' or to_jsonb(s) ->> 'invalidation_reason' is not null then 'LOST'
                        when wal_status = 'unreserved' then 'AT_RISK'
                        when active then 'ACTIVE' else 'INACTIVE' end,
                   pg_wal_lsn_diff(pg_current_wal_lsn(), restart_lsn)::bigint,
                   pg_wal_lsn_diff(pg_current_wal_lsn(), confirmed_flush_lsn)::bigint,
                   safe_wal_size
            from pg_replication_slots s where slot_name = ? and database = current_database()""";

    /**
     * Empty if the database has no such thing.
     *
     * @param name gives the slot's from the database's
     */
    static Optional<Slot> read(DataSource application, UnaryOperator<String> name) throws SQLException {
        try (Connection connection = application.getConnection()) {
            if (!connection.getMetaData().getDatabaseProductName().equals(DirectConnections.PRODUCT)) {
                return Optional.empty();
            }
            int usual = connection.getNetworkTimeout();
            connection.setNetworkTimeout(Runnable::run, (int) SILENCE.toMillis());
            try {
                return Optional.of(read(new SqlSession(connection), name.apply(connection.getCatalog())));
            } finally {
                if (!connection.isClosed()) {
                    connection.setNetworkTimeout(Runnable::run, usual);
                }
            }
        }
    }

    Map<String, Object> toMap() {
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("status", status.name());
        details.compute("retainedBytes", (key, none) -> retainedBytes);
        details.compute("unconfirmedBytes", (key, none) -> unconfirmedBytes);
        details.compute("headroomBytes", (key, none) -> headroomBytes);
        return details;
    }

    private static Slot read(SqlSession session, String name) throws SQLException {
        return session.first(
                        QUERY,
                        (row, number) -> new Slot(
                                Status.valueOf(row.getString(1)),
                                row.getObject(2, Long.class),
                                row.getObject(3, Long.class),
                                row.getObject(4, Long.class)),
                        name)
                .orElse(MISSING);
    }

    enum Status {
        ACTIVE,
        INACTIVE,
        /** The next checkpoint removes log that it needs. */
        AT_RISK,
        LOST,
        MISSING,
        /** The database has not answered. */
        UNKNOWN
    }
}
