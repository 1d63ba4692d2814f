package io.rowcast.spring.internal.setup.postgres;

import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What PostgreSQL's catalog says about a table at one moment.
 *
 * @param columnTypes the oid of each column's type
 * @param keyColumns the columns of unique indexes, which are all that a key-only old row can hold
 * @param lackingFullIdentity the table and its partitions, quoted, as far as they do not log whole old rows
 * @param identified whether each of them logs at least a key of the old row
 * @param omitsPrimaryKey whether any of them logs the columns of a chosen index that lacks part of the primary key
 * @param lastAltered the id of the newest transaction that altered the table or a partition, in 32 bits
 */
public record TableState(
        long oid,
        Map<String, String> columnTypes,
        Set<String> keyColumns,
        List<String> lackingFullIdentity,
        boolean identified,
        boolean omitsPrimaryKey,
        long lastAltered) {

    /** The table whose oid is {@code t.oid}, and its partitions at every level. */
    private static final String FAMILY = "(select t.oid union select relid from pg_partition_tree(t.oid))";

    private static final String QUERY = """
            select t.oid::bigint as oid,
                   array(select attname::text from pg_attribute
                         where attrelid = t.oid and attnum > 0 and not attisdropped order by attnum) as columns,
                   array(select atttypid::text from pg_attribute
                         where attrelid = t.oid and attnum > 0 and not attisdropped order by attnum) as types,
                   array(select distinct attname::text from pg_index
                         join pg_attribute on attrelid = indrelid and attnum = any (indkey)
                         where indisunique and indrelid in FAMILY) as key_columns,
                   array(select format('%I.%I', nspname, relname) from pg_class c
                         join pg_namespace n on n.oid = relnamespace
                         where c.oid in FAMILY and relreplident <> 'f' order by c.oid) as lacking,
                   (select bool_and(relreplident = 'f' or exists (
                                select from pg_index where indrelid = c.oid and indisvalid and indimmediate
                                and (relreplident = 'd' and indisprimary or relreplident = 'i' and indisreplident)))
                    from pg_class c where c.oid in FAMILY) as identified,
                   exists (select from pg_class c where c.oid in FAMILY and relreplident = 'i' and not exists (
                           select from pg_index i join pg_index p using (indrelid)
                           where indrelid = c.oid and i.indisreplident and p.indisprimary
                             and (i.indkey::int2[])[0:i.indnkeyatts - 1] @> (p.indkey::int2[])[0:p.indnkeyatts - 1]))
                       as omits_key,
                   (select c.xmin::text::bigint from pg_class c where c.oid in FAMILY
                    order by age(c.xmin) < 0, age(c.xmin) limit 1) as last_altered
            from pg_class t join pg_namespace s on s.oid = t.relnamespace
            where s.nspname = ? and t.relname = ?""".replace("FAMILY", FAMILY);

    /** Empty if there is no such table. */
    public static Optional<TableState> read(SqlSession session, String schema, String name) throws SQLException {
        return session.first(QUERY, (row, number) -> of(row), schema, name);
    }

    private static TableState of(ResultSet row) throws SQLException {
        List<String> columns = SqlSession.strings(row, "columns");
        List<String> types = SqlSession.strings(row, "types");
        Map<String, String> columnTypes = new HashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            columnTypes.put(columns.get(i), types.get(i));
        }
        return new TableState(
                row.getLong("oid"),
                Map.copyOf(columnTypes),
                Set.copyOf(SqlSession.strings(row, "key_columns")),
                SqlSession.strings(row, "lacking"),
                row.getBoolean("identified"),
                row.getBoolean("omits_key"),
                row.getLong("last_altered"));
    }

    /** The statement that makes a table or partition, named as in SQL, log whole old rows. */
    static String fullIdentitySql(String relation) {
        return "ALTER TABLE " + relation + " REPLICA IDENTITY FULL";
    }

    /** Whether a transaction, which must be among the last two billion, is known to have logged whole old rows. */
    public boolean hadFullIdentityIn(long transactionId) {
        return lackingFullIdentity.isEmpty() && (int) (transactionId - lastAltered) > 0;
    }
}
