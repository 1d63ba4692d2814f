package io.rowcast.internal.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table.
 *
 * @param key positions of the primary key's columns, in key order; empty without one
 * @param partitionRoot the topmost table of which this is a partition, if it is one
 * @param partitionParent the table of which this is directly a partition, if it is one
 * @param inexactReason why a query on it cannot be followed from its own row changes, as for a view; else null
 */
public record TableDefinition(
        QualifiedName name,
        List<ColumnDefinition> columns,
        List<Integer> key,
        @Nullable QualifiedName partitionRoot,
        @Nullable QualifiedName partitionParent,
        ReplicaIdentity identity,
        @Nullable String inexactReason) {

    public TableDefinition {
        columns = List.copyOf(columns);
        key = List.copyOf(key);
    }

    /** The position of the column with exactly that name, or -1. */
    public int positionOf(String column) {
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).name().equals(column)) {
                return i;
            }
        }
        return -1;
    }
}
