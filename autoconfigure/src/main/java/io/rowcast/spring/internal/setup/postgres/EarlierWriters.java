package io.rowcast.spring.internal.setup.postgres;

import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.SQLException;
import java.util.List;

/**
 * The open transactions that may have written to a table before somebody else published it. The slot never sends those
 * rows, and a snapshot does not see them until they are committed.
 */
final class EarlierWriters {

    /** While a transaction is open that is older than the publication's entry, the slot cannot get past that entry. */
    private static final String PUBLISHED_LATELY = """
            select 1 from pg_replication_slots s join pg_publication p on pubname = slot_name, lateral (ENTRIES) e
            where slot_name = ? and age(e.xmin) between 0 and age(s.catalog_xmin)""";

    private static final String TABLE_ENTRY =
            "select xmin from pg_publication_rel where prpubid = p.oid and prrelid = ?::oid";
    private static final String SCHEMA_ENTRIES =
            " union all select xmin from pg_publication_namespace where pnpubid = p.oid";

    private static final String WRITERS = """
            select distinct own.transactionid::text from pg_locks held join pg_locks own using (virtualtransaction)
            where own.locktype = 'transactionid' and own.mode = 'ExclusiveLock'
              and held.mode = 'RowExclusiveLock' and held.granted
              and held.database = (select oid from pg_database where datname = current_database())
              and held.relation in (select relid from pg_partition_tree(?::oid) union select ?::oid)""";

    private final SqlSession session;
    private final List<String> transactions;

    private EarlierWriters(SqlSession session, List<String> transactions) {
        this.session = session;
        this.transactions = transactions;
    }

    static EarlierWriters of(SqlSession session, Server server, String slot, long table) throws SQLException {
        String entries = TABLE_ENTRY + (server.majorVersion() >= 15 ? SCHEMA_ENTRIES : "");
        boolean lately = session.returnsRows(PUBLISHED_LATELY.replace("ENTRIES", entries), table, slot);
        return new EarlierWriters(session, lately ? session.texts(WRITERS, table, table) : List.of());
    }

    boolean haveEnded() throws SQLException {
        return transactions.isEmpty()
                || !session.returnsRows(
                        "select 1 from pg_locks where mode = 'ExclusiveLock'"
                                + " and transactionid::text = any (string_to_array(?, ','))",
                        String.join(",", transactions));
    }
}
