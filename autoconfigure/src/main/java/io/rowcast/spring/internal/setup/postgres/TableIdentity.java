package io.rowcast.spring.internal.setup.postgres;

import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What must stay the same for the slot to send all of a table's changes. Its text is stored, so its form is for good.
 *
 * @param entry the oid under which the publication lists the table or its schema; 0 if it lists neither
 */
public record TableIdentity(long oid, long entry) {

    private static final String QUERY = """
            select t.place::int, c.oid::bigint, coalesce(
                       (select oid from pg_publication_rel where prpubid = p.oid and prrelid = c.oid), SCHEMA 0)::bigint
            from unnest(?::text[], ?::text[]) with ordinality t (schema, name, place)
            join pg_namespace n on nspname = t.schema::name
            join pg_class c on relnamespace = n.oid and relname = t.name::name
            left join pg_publication p on pubname = ?""";

    private static final String SCHEMA_ENTRY =
            "(select oid from pg_publication_namespace where pnpubid = p.oid and pnnspid = n.oid),";

    /** Of the tables that have these names now. Takes no lock on them. */
    static Map<Table, TableIdentity> read(SqlSession session, String publication, Set<Table> tables)
            throws SQLException {
        List<Table> ordered = List.copyOf(tables);
        return session
                .list(
                        QUERY.replace("SCHEMA", session.majorVersion() >= 15 ? SCHEMA_ENTRY : ""),
                        (row, number) -> Map.entry(
                                ordered.get(row.getInt(1) - 1), new TableIdentity(row.getLong(2), row.getLong(3))),
                        ordered.stream().map(Table::schema).toArray(String[]::new),
                        ordered.stream().map(Table::name).toArray(String[]::new),
                        publication)
                .stream()
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Why changes to the table are lost, given that it had another identity before. */
    public String lossSince(TableIdentity earlier, Table table) {
        return "table " + table
                + (oid == earlier.oid ? " has been taken out of the publication" : " has been replaced");
    }

    String text() {
        return oid + "/" + entry;
    }
}
