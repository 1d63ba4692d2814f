package io.rowcast.spring.internal.setup.postgres;

import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.springframework.util.StringUtils;

/**
 * What PostgreSQL's catalog says of a table at one moment, as far as that shows DDL. A stamp is the id of the transaction that
 * last wrote a row of the catalog.
 *
 * @param name quoted, with its schema
 * @param storage changes when it is rewritten or truncated
 * @param nameStamp changes when it is renamed, or given another owner
 * @param key the numbers of the primary key's columns
 * @param columns in their order, with those that have been dropped
 * @param partitions at every level, by oid
 * @param unseen the tables whose rows count as its own, although the log does not give them as such
 */
public record TableLook(
        String name,
        boolean partitioned,
        boolean fullIdentity,
        String storage,
        String nameStamp,
        String owner,
        String key,
        List<Attribute> columns,
        Map<String, Partition> partitions,
        List<String> unseen) {

    /** The text of a value, in a look as in the stream, must not depend on the defaults of the server, database or role. */
    public static final String OUTPUT_FORMS =
            "set intervalstyle = postgres; set bytea_output = hex; set extra_float_digits = 3";

    /**
     * It takes no lock on the tables, so a long migration does not hold it up. Attaching a table rewrites its columns' rows,
     * but not those of its system columns.
     */
    private static final String QUERY = """
            with recursive watched as (select oid from pg_class where oid = any (?::oid[])),
            family (root, oid, parent, stamp) as (
                select oid, oid, 0::oid, '' from watched
                union all
                select root, inhrelid, inhparent, i.xmin::text
                from family f join pg_inherits i on inhparent = f.oid join pg_class c on c.oid = inhrelid
                where relispartition and not inhdetachpending),
            filled as materialized (
              select distinct root, attname from family join pg_attribute on attrelid = oid
              where parent <> 0 and atthasmissing),
            typed (root, attnum, type) as (
                select attrelid, attnum, atttypid from pg_attribute join watched on attrelid = watched.oid
                where attnum > 0 and atttypid >= 16384
                union
                select root, attnum, case typtype when 'd' then typbasetype else typelem end
                from typed join pg_type t on t.oid = type where typtype = 'd' or typelem <> 0)
            select c.oid::bigint, array['table', format('%I.%I', nspname, relname), (relkind = 'p')::text,
                (relreplident = 'f')::text, relfilenode::text, t.xmin::text, relowner::text,
                coalesce((select conkey::text from pg_constraint
                    where conrelid = c.oid and contype = 'p' and not condeferrable), '')]
            from watched join pg_class c using (oid) join pg_namespace n on n.oid = relnamespace
                join pg_type t on t.oid = reltype
            union all
            select root::bigint, array['partition', c.oid::text, parent::text, format('%I.%I', nspname, relname),
                nspname || '.' || relname, (relreplident = 'f')::text, relfilenode::text, stamp,
                exists (select from pg_attribute s join pg_attribute u using (attrelid) where attrelid = c.oid
                    and s.attnum = -1 and u.attnum > 0 and u.xmin = s.xmin and u.cmin = s.cmin)::text]
            from family join pg_class c using (oid) join pg_namespace n on n.oid = relnamespace where parent <> 0
            union all
            select root::bigint, array['unseen', relname::text]
            from family f join pg_inherits on inhparent = f.oid join pg_class c on c.oid = inhrelid
            where relpersistence <> 't' and (not relispartition or relpersistence = 'u' or relkind = 'f')
            union all
            select attrelid::bigint, array['column', attnum::text, attname::text, attisdropped::text,
                concat_ws(' ', atttypid, attcollation, attgenerated), concat_ws(' ', typname, atttypmod, attnotnull),
                a.xmin::text,
                array_to_string(d.oid || array(
                  select objid from pg_depend
                  where refclassid = 'pg_class'::regclass and refobjid = attrelid and refobjsubid = attnum
                    and case classid when 'pg_class'::regclass then (select relkind in ('i', 'I') from pg_class where oid = objid)
                          when 'pg_constraint'::regclass then (select contype <> 'n' from pg_constraint where oid = objid) end
                  order by 1), ' '),
                coalesce(age(a.xmin) > (select age(catalog_xmin) from pg_replication_slots where slot_name = ?),
                    false)::text,
                case when atthasmissing then '=' || array_to_string(attmissingval, '')
                    when not (atthasdef or attnotnull or typtype = 'd' or (attrelid, attname) in (table filled)) then 'null'
                     else '' end]
            from pg_attribute a join watched on attrelid = watched.oid left join pg_type t on t.oid = atttypid
                left join pg_attrdef d on adrelid = attrelid and adnum = attnum
            where attnum > 0
            union all
            select root::bigint, array['label', attnum::text, e.oid::text, e.xmin::text]
            from typed join pg_enum e on enumtypid = type""";

    /** The facts of each table that still exists, by its oid. */
    static Map<Long, Set<List<String>>> readFacts(SqlSession session, String slot, Collection<Long> oids)
            throws SQLException {
        String array = oids.stream().map(String::valueOf).collect(Collectors.joining(",", "{", "}"));
        return session
                .list(
                        QUERY,
                        (row, number) -> Map.entry(row.getLong(1), List.of((String[])
                                row.getArray(2).getArray())),
                        array,
                        slot)
                .stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toSet())));
    }

    static TableLook of(Set<List<String>> facts) {
        Map<String, List<List<String>>> byKind = facts.stream().collect(Collectors.groupingBy(fact -> fact.get(0)));
        Map<String, Map<String, String>> labels = byKind.getOrDefault("label", List.of()).stream()
                .collect(Collectors.groupingBy(
                        fact -> fact.get(1), Collectors.toMap(fact -> fact.get(2), fact -> fact.get(3))));
        List<Attribute> columns = byKind.getOrDefault("column", List.of()).stream()
                .map(fact -> Attribute.of(fact, labels.getOrDefault(fact.get(1), Map.of())))
                .sorted(Comparator.comparingInt(Attribute::number))
                .toList();
        Map<String, Partition> partitions = new TreeMap<>();
        byKind.getOrDefault("partition", List.of()).forEach(fact -> partitions.put(fact.get(1), Partition.of(fact)));
        List<String> table = Objects.requireNonNull(byKind.get("table")).get(0);
        return new TableLook(
                table.get(1),
                is(table, 2),
                is(table, 3),
                table.get(4),
                table.get(5),
                table.get(6),
                table.get(7),
                columns,
                partitions,
                byKind.getOrDefault("unseen", List.of()).stream()
                        .map(fact -> fact.get(1))
                        .sorted()
                        .toList());
    }

    /** The {@linkplain Partition#plainName plain} ones. */
    public Set<String> partitionNames() {
        return partitions.values().stream().map(Partition::plainName).collect(Collectors.toSet());
    }

    /** Those that have not been dropped, by name. */
    Map<String, Attribute> liveColumns() {
        return columns.stream()
                .filter(column -> !column.dropped)
                .collect(Collectors.toMap(Attribute::name, column -> column, (a, b) -> a, LinkedHashMap::new));
    }

    private static boolean is(List<String> fact, int place) {
        return Boolean.parseBoolean(fact.get(place));
    }

    /**
     * A column.
     *
     * @param type what gives its values their meaning
     * @param details what else a catalog knows of it
     * @param dependents the oids of its default, indexes and constraints, which are all made anew when its type is altered
     * @param settled whether it has been as it is for every transaction that the slot has yet to send
     * @param fill what the rows held that were there when it was added: "null", or "=" and a text; empty if that is not known
     * @param labels the stamp of each label of its enum, by oid
     */
    public record Attribute(
            int number,
            String name,
            boolean dropped,
            String type,
            String details,
            String stamp,
            Set<String> dependents,
            boolean settled,
            String fill,
            Map<String, String> labels) {

        private static Attribute of(List<String> fact, Map<String, String> labels) {
            return new Attribute(
                    Integer.parseInt(fact.get(1)),
                    fact.get(2),
                    is(fact, 3),
                    fact.get(4),
                    fact.get(5),
                    fact.get(6),
                    Set.copyOf(List.of(StringUtils.tokenizeToStringArray(fact.get(7), " "))),
                    is(fact, 8),
                    fact.get(9),
                    new TreeMap<>(labels));
        }
    }

    /**
     * A partition.
     *
     * @param name quoted, with its schema
     * @param plainName its schema, a dot and its name
     * @param storage its oid until it is first rewritten or truncated; 0 if it has partitions itself
     * @param stamp changes when it is attached
     * @param born whether it was created as a partition
     */
    public record Partition(
            String oid,
            String parent,
            String name,
            String plainName,
            boolean fullIdentity,
            String storage,
            String stamp,
            boolean born) {

        private static Partition of(List<String> fact) {
            return new Partition(
                    fact.get(1),
                    fact.get(2),
                    fact.get(3),
                    fact.get(4),
                    is(fact, 5),
                    fact.get(6),
                    fact.get(7),
                    is(fact, 8));
        }
    }
}
