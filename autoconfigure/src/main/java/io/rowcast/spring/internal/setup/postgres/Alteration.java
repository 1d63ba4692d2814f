package io.rowcast.spring.internal.setup.postgres;

import io.rowcast.spring.internal.setup.SqlSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What DDL has done to a table between two looks. In doubt, values count as changed.
 *
 * @param rows why it may have gained or lost rows that were not logged; null if it has not
 * @param columns for each column whose values may have changed, how
 * @param replaced those of them whose name another column had
 * @param others what else makes a catalog out of date
 */
record Alteration(@Nullable String rows, Map<String, String> columns, Set<String> replaced, List<String> others) {

    /** @param followsRenames whether the reader of the slot finds a table's changes under any name */
    static Alteration between(TableLook then, TableLook now, boolean followsRenames, SqlSession session)
            throws SQLException {
        Map<String, String> columns = new LinkedHashMap<>();
        Set<String> replaced = new HashSet<>();
        List<String> others = new ArrayList<>();
        boolean rewritten = !then.storage().equals(now.storage())
                || (then.partitions().isEmpty() && !now.partitions().isEmpty());
        Map<String, TableLook.Attribute> former = then.liveColumns();
        for (TableLook.Attribute column : now.liveColumns().values()) {
            TableLook.Attribute was = former.remove(column.name());
            String change = was == null ? null : changeOf(was, column, rewritten);
            if (was == null) {
                others.add("column " + column.name() + " is new");
            } else if (change != null) {
                columns.put(column.name(), change);
            } else if (!was.details().equals(column.details()) || !was.labels().equals(column.labels())) {
                others.add("column " + column.name() + " is defined otherwise");
            }
            if (was != null && was.number() != column.number()) {
                replaced.add(column.name());
            }
        }
        former.keySet().forEach(name -> others.add("column " + name + " has been dropped or renamed"));
        if (!then.name().equals(now.name())) {
            others.add("it has been renamed to " + now.name());
        }
        return new Alteration(rowsChange(then, now, followsRenames, session), columns, replaced, others);
    }

    boolean isEmpty() {
        return rows == null && columns.isEmpty() && others.isEmpty();
    }

    String describe() {
        return Stream.of(
                        others.stream(),
                        columns.entrySet().stream()
                                .map(column -> "column " + column.getKey() + " " + column.getValue()),
                        Stream.ofNullable(rows))
                .flatMap(some -> some)
                .collect(Collectors.joining(", "));
    }

    private static @Nullable String changeOf(TableLook.Attribute was, TableLook.Attribute now, boolean rewritten) {
        if (was.number() != now.number()) {
            return "is another one of that name";
        }
        if (!was.type().equals(now.type())) {
            return "has another type";
        }
        if (!now.labels().entrySet().containsAll(was.labels().entrySet())) {
            return "has a renamed label";
        }
        // Much else stamps a column too: a new default, NOT NULL, and any rewrite if it was added with a default.
        boolean mayBeRetyped = Collections.disjoint(was.dependents(), now.dependents());
        return rewritten && !was.stamp().equals(now.stamp()) && mayBeRetyped ? "may have been rewritten" : null;
    }

    private static @Nullable String rowsChange(
            TableLook then, TableLook now, boolean followsRenames, SqlSession session) throws SQLException {
        if (!then.unseen().equals(now.unseen())) {
            return "it has rows that are not logged as its own, in " + now.unseen();
        }
        if (!then.key().equals(now.key())) {
            return "its primary key has changed";
        }
        if (!followsRenames
                && !then.nameStamp().equals(now.nameStamp())
                && then.owner().equals(now.owner())) {
            return "it has had another name";
        }
        for (TableLook.Partition was : then.partitions().values()) {
            TableLook.Partition partition = now.partitions().get(was.oid());
            if (partition == null || !partition.stamp().equals(was.stamp())) {
                return "partition " + was.name() + " has been detached or dropped";
            }
            if (!partition.storage().equals(was.storage())) {
                return "partition " + was.name() + " has been truncated or rewritten";
            }
        }
        for (TableLook.Partition partition : now.partitions().values()) {
            if (!then.partitions().containsKey(partition.oid()) && !beganEmpty(partition, then, now, session)) {
                return "partition " + partition.name() + " has been attached or rewritten";
            }
        }
        return null;
    }

    private static boolean beganEmpty(TableLook.Partition partition, TableLook then, TableLook now, SqlSession session)
            throws SQLException {
        if (partition.storage().equals("0")) {
            return true;
        }
        boolean born = true;
        for (TableLook.Partition level = partition;
                level != null && !then.partitions().containsKey(level.oid());
                level = now.partitions().get(level.parent())) {
            born &= level.born();
        }
        return partition.storage().equals(partition.oid())
                && (born || session.returnsRows("select 1 where pg_relation_size(?::oid) = 0", partition.oid()));
    }
}
