package io.rowcast.spring.internal.setup.postgres;

import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.List;

/**
 * A slot that exists although nothing remembers a position in it, as when it has been another program's. What it keeps is neither
 * given up unasked, nor begun on where pgoutput could not send it.
 */
final class InheritedSlot {

    private static final String UNDEFINED_OBJECT = "42704";

    /** PostgreSQL 18 only warns, and leaves the changes out. */
    private static final String PUBLICATION_SKIPPED = "55000";

    private InheritedSlot() {}

    /** Before anything is changed, since a publication that is made now would come too late for the slot. */
    static void requirePublication(boolean published, String name) {
        if (!published) {
            throw refusal("Replication slot " + name + " exists, but there is no publication of that name", name);
        }
    }

    /** Needs the right to replicate. It looks into the log only if the slot may be older than the publication. */
    static void requireReadable(SqlSession session, String name) throws SQLException {
        if (session.returnsRows("""
                select 1 from pg_replication_slots s join pg_publication p on pubname = slot_name
                where slot_name = ? and plugin = 'pgoutput' and age(p.xmin) between 0 and age(s.catalog_xmin)""", name) && !canSendFirstChanges(session, name)) {
            throw refusal(
                    "Replication slot " + name + " keeps changes from before publication " + name + " was made", name);
        }
    }

    private static boolean canSendFirstChanges(SqlSession session, String name) throws SQLException {
        try (PreparedStatement peek = session.prepare(
                "select count(*) from pg_logical_slot_peek_binary_changes(?, null, 1000, 'proto_version', '1',"
                        + " 'publication_names', ?)",
                name,
                SqlSession.quote(name))) {
            peek.execute();
            for (SQLWarning warning = peek.getWarnings(); warning != null; warning = warning.getNextWarning()) {
                if (PUBLICATION_SKIPPED.equals(warning.getSQLState())) {
                    return false;
                }
            }
            return true;
        } catch (SQLException e) {
            if (UNDEFINED_OBJECT.equals(e.getSQLState())) {
                return false;
            }
            throw e;
        }
    }

    private static SetupException refusal(String finding, String name) {
        return SetupException.withSql(
                finding + ", so it cannot send what it keeps.",
                "To take over from another reader, such as Debezium, give Rowcast a rowcast.source.name of its own and have"
                        + " its publication made. Let that reader go on past that moment, stop it, and copy its slot to"
                        + " Rowcast's name. To start from now instead, without what this slot keeps, run:",
                List.of("SELECT pg_drop_replication_slot('" + name + "')"));
    }
}
