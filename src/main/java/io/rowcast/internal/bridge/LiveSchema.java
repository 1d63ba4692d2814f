package io.rowcast.internal.bridge;

import io.rowcast.engine.RowChange;
import io.rowcast.engine.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a reader of a live PostgreSQL slot can find out about tables that have been altered since the catalog was read. The
 * parsers of pgoutput and wal2json 2 ask it between a transaction's begin and its commit. Its exceptions fail the parser.
 */
public interface LiveSchema {

    /** Stands for the oid of a relation where the stream does not tell it. */
    long NO_OID = 0;

    /**
     * The table whose rows a relation holds, as itself or as one of its partitions; null to pass them over. It is asked
     * whenever pgoutput describes a relation, and for each of wal2json's changes.
     */
    @Nullable
    Table tableOf(long oid, String schema, String name);

    /**
     * Comes before a row whose columns are not those of the table's last, and whenever pgoutput has described the table.
     *
     * @param whole false if the row may leave out columns that the table had, beside generated ones
     */
    void laidOut(Table table, List<String> columns, boolean whole);

    /**
     * Makes the changes for rows of the last layout, whose cells are in the catalog's order and may be changed.
     *
     * @param before null for an insert, and as {@link Table#update} takes it
     * @param after null for a delete
     */
    List<RowChange> changes(
            Table table, @Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after, boolean update);

    /**
     * Corrects an old row of pgoutput's. That marks a row by the replica identity of the published table, though a partition
     * with another identity may have logged it.
     *
     * @param before the row that is said to be whole; null if an update came without one
     * @param after null for a delete
     * @return the old row as {@link Table#update} takes it
     */
    @Nullable
    Object @Nullable [] oldRow(Table table, @Nullable Object @Nullable [] before, @Nullable Object @Nullable [] after);
}
