package io.rowcast.internal.dialect.postgres.guard;

import io.rowcast.internal.dialect.postgres.catalog.RowReader;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;

/** Runs queries on the system catalogs. A client's names reach them only as binds. */
final class Lookups {

    /** Objects with a lower number came with the server. */
    static final String FIRST_USER_OID = "16384::oid";

    /** Gives {@code wanted(schema, name)} from the two binds of {@link #byName}. */
    static final String WANTED = "rows from (unnest(?::text[]), unnest(?::text[])) wanted(schema, name)";

    private final Connection connection;

    Lookups(Connection connection) {
        this.connection = connection;
    }

    /** A condition: the object came with an extension, and its function {@code p} neither writes nor gains rights. */
    static String fromExtension(String catalog, String oid) {
        return "coalesce(p.provolatile <> 'v' and not p.prosecdef and exists (select from pg_depend e where e.deptype ="
                + " 'e' and e.classid = '" + catalog + "'::regclass and e.objid = " + oid + "), false)";
    }

    /** A condition: the wanted name can mean this object, whose schema is {@code s}. */
    static String meant(String visible) {
        return "case when wanted.schema = '' then " + visible + " else s.nspname = wanted.schema end";
    }

    static Name wanted(ResultSet row) throws SQLException {
        return new Name(row.getString("schema"), row.getString("name"));
    }

    <T> List<T> byName(String sql, Collection<Name> names, RowReader<T> reader) throws SQLException {
        return names.isEmpty()
                ? List.of()
                : rows(
                        sql,
                        reader,
                        names.stream().map(Name::schema).toList(),
                        names.stream().map(Name::name).toList());
    }

    /** Each bind is an array of text. */
    <T> List<T> rows(String sql, RowReader<T> reader, Collection<?>... binds) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < binds.length; i++) {
                Object[] texts = binds[i].stream().map(String::valueOf).toArray(String[]::new);
                statement.setArray(i + 1, connection.createArrayOf("text", texts));
            }
            return reader.all(statement);
        }
    }
}
