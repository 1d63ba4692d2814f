package io.rowcast.spring.internal.setup.postgres;

import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.SQLException;
import java.util.List;

/** The publication that says which tables the slot sends. Rowcast only ever adds tables to it. */
final class Publication {

    private final SqlSession session;
    private final Server server;
    private final String name;

    Publication(SqlSession session, Server server, String name) {
        this.session = session;
        this.server = server;
        this.name = name;
    }

    boolean exists() throws SQLException {
        return holds("true");
    }

    boolean isOwned() throws SQLException {
        return holds("pg_has_role(pubowner, 'usage')");
    }

    boolean covers(Table table) throws SQLException {
        // The view leaves out a partitioned table that has no partitions yet, on some versions.
        return session.returnsRows("""
                select 1 from pg_publication_tables where pubname = ? and schemaname = ? and tablename = ?
                union all
                select 1 from pg_publication p join pg_publication_rel on prpubid = p.oid
                join pg_class c on c.oid = prrelid join pg_namespace n on n.oid = relnamespace
                where pubname = ? and nspname = ? and relname = ?""", name, table.schema(), table.name(), name, table.schema(), table.name());
    }

    /** ONLY keeps out tables that inherit from it later. Partitions are published regardless. */
    String createSql(Table first) {
        return "CREATE PUBLICATION " + SqlSession.quote(name) + " FOR TABLE ONLY " + first.sqlName()
                + " WITH (publish_via_partition_root = true"
                + (server.publishesGeneratedColumns() ? ", publish_generated_columns = stored)" : ")");
    }

    String addSql(Table table) {
        return alter("ADD TABLE ONLY " + table.sqlName());
    }

    /** Refuses an existing publication that would hide changes of the table, or make its writes fail. */
    void requireComplete(Table table, long oid) throws SQLException {
        if (holds("not (pubinsert and pubupdate and pubdelete and pubtruncate)")) {
            throw incomplete(
                    "does not publish all of insert, update, delete and truncate",
                    alter("SET (publish = 'insert, update, delete, truncate')"));
        }
        if (holds("not pubviaroot and exists (select from pg_class where relkind = 'p' and oid = " + oid + ")")) {
            throw incomplete(
                    "publishes the changes of " + table + " under the names of its partitions",
                    alter("SET (publish_via_partition_root = true)"));
        }
        if (server.majorVersion() >= 15
                && holds("exists (select from pg_publication_rel where prpubid = p.oid and prrelid = " + oid
                        + " and (prqual is not null or prattrs is not null))")) {
            throw incomplete(
                    "has a row filter or a column list for " + table,
                    "BEGIN",
                    alter("DROP TABLE ONLY " + table.sqlName()),
                    addSql(table),
                    "COMMIT");
        }
        if (server.publishesGeneratedColumns()
                && holds("pubgencols <> 's' and exists (select from pg_attribute where attgenerated = 's'"
                        + " and attrelid = " + oid + ")")) {
            throw incomplete(
                    "leaves out the generated columns of " + table, alter("SET (publish_generated_columns = stored)"));
        }
    }

    private boolean holds(String condition) throws SQLException {
        return session.returnsRows("select 1 from pg_publication p where pubname = ? and " + condition, name);
    }

    private String alter(String action) {
        return "ALTER PUBLICATION " + SqlSession.quote(name) + " " + action;
    }

    private SetupException incomplete(String fault, String... repair) {
        return SetupException.withSql(
                "Publication " + name + " " + fault + ", so subscriptions would miss changes.",
                "If something else uses it, choose another rowcast.source.name. Otherwise have its owner run:",
                List.of(repair));
    }
}
