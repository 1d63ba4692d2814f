package io.rowcast.spring.internal.setup.postgres;

import io.rowcast.engine.Column;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.SetupException;
import io.rowcast.spring.internal.setup.SlotReader;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Refuses a table whose changes would not all be captured, or on which capture would make a write fail. */
final class TableFitness {

    private static final String FAMILY = " in (select relid from pg_partition_tree(?::oid) union select ?::oid)";

    private static final Pattern MISREAD_NAME = Pattern.compile("^\"|\"$|\"\"|''|``");

    private final SqlSession session;
    private final Table table;
    private final long oid;

    private TableFitness(SqlSession session, Table table, long oid) {
        this.session = session;
        this.table = table;
        this.oid = oid;
    }

    static void check(SqlSession session, Server server, Table table, TableState state, SlotReader reader)
            throws SQLException {
        TableFitness fitness = new TableFitness(session, table, state.oid());
        fitness.checkHierarchy();
        fitness.checkStorage();
        if (reader == SlotReader.DEBEZIUM) {
            fitness.checkNames();
        }
        if (server.majorVersion() >= 15) {
            fitness.checkColumnLists();
        }
        if (server.publishesGeneratedColumns()) {
            fitness.checkGeneratedColumns();
        }
    }

    private void checkHierarchy() throws SQLException {
        refuse(
                session.texts(
                        "select pg_partition_root(oid)::text from pg_class where oid = ?::oid and relispartition", oid),
                "it is a partition of %s, under whose name its changes are published.",
                "Subscribe to %s, with a condition on the partition key.");
        refuse(
                session.texts("""
                        select inhrelid::regclass::text from pg_inherits join pg_class c on c.oid = inhparent
                        where inhparent = ?::oid and relkind = 'r' order by 1""", oid),
                "its rows include those of %s, which inherit from it and whose changes are published apart.",
                "Subscribe to %s instead, or use declarative partitioning.");
        if (table.key().isEmpty()
                && session.returnsRows("select 1 from pg_class where oid = ?::oid and relkind = 'p'", oid)) {
            throw refusal(
                    "it is partitioned and has no primary key, or a deferrable one. Once it is published, PostgreSQL"
                            + " would refuse updates and deletes in every partition that is created later.",
                    "Give " + table + " a primary key that is not deferrable.");
        }
    }

    private void checkStorage() throws SQLException {
        refuse(
                session.texts(
                        "select case relkind when 'v' then 'view' else 'materialized view' end from pg_class"
                                + " where oid = ?::oid and relkind in ('v', 'm')",
                        oid),
                "it is a %s, and PostgreSQL logs changes only for tables.",
                "Watch the tables that the %s reads instead.");
        refuse(
                inFamily("select oid::regclass::text from pg_class where"
                        + " (relpersistence <> 'p' or relkind not in ('r', 'p')) and oid" + FAMILY),
                "PostgreSQL does not log the changes of %s.",
                "Make %s an ordinary, logged table (ALTER TABLE ... SET LOGGED).");
    }

    private void checkNames() {
        if (Stream.of(table.schema(), table.name()).anyMatch(MISREAD_NAME.asPredicate())) {
            throw refusal(
                    "Debezium misreads a name that starts or ends with a double quote, or has a doubled quote mark.",
                    "Rename the table or its schema, or set rowcast.source.type=pgoutput.");
        }
        Set<String> seen = new HashSet<>();
        refuse(
                table.columns().stream()
                        .map(Column::name)
                        .filter(name -> !seen.add(name.toLowerCase(Locale.ROOT)))
                        .toList(),
                "Debezium cannot tell column %s from another whose name differs only in case.",
                "Rename column %s, or set rowcast.source.type=pgoutput.");
    }

    private void checkColumnLists() throws SQLException {
        refuse(
                inFamily("select distinct pubname from pg_publication p join pg_publication_rel on prpubid = p.oid"
                        + " where (pubupdate or pubdelete) and prattrs is not null and prrelid" + FAMILY),
                "publication %s has a column list for it. With the full replica identity that Rowcast needs,"
                        + " PostgreSQL would refuse its updates and deletes.",
                "Remove the column list from publication %s.");
    }

    private void checkGeneratedColumns() throws SQLException {
        refuse(
                inFamily("select distinct attname from pg_attribute where attgenerated = 'v' and attrelid" + FAMILY),
                "PostgreSQL cannot publish its virtual generated column %s. With the full replica identity that"
                        + " Rowcast needs, it would refuse the table's updates and deletes.",
                "Make column %s GENERATED ALWAYS AS (...) STORED.");
        refuse(
                inFamily("""
                        select distinct pubname from pg_publication join pg_publication_tables using (pubname)
                        join pg_attribute on attrelid = format('%I.%I', schemaname, tablename)::regclass
                        where (pubupdate or pubdelete) and pubgencols <> 's' and attgenerated = 's' and attrelid""" + FAMILY),
                "publication %s leaves out its generated columns. With the full replica identity that Rowcast needs,"
                        + " PostgreSQL would refuse its updates and deletes.",
                "Run ALTER PUBLICATION ... SET (publish_generated_columns = stored) for %s.");
    }

    private List<String> inFamily(String sql) throws SQLException {
        return session.texts(sql, oid, oid);
    }

    /** Refuses the table if there are culprits, whose names fill both texts. */
    private void refuse(List<String> culprits, String reason, String remedy) {
        if (!culprits.isEmpty()) {
            String names = String.join(", ", culprits);
            throw refusal(reason.replace("%s", names), remedy.replace("%s", names));
        }
    }

    private SetupException refusal(String reason, String remedy) {
        return new SetupException("Rowcast cannot watch " + table + ": " + reason, remedy);
    }
}
