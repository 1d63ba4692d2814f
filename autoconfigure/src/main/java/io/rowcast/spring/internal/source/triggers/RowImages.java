package io.rowcast.spring.internal.source.triggers;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The form in which one table's triggers write its rows to the change table. */
interface RowImages {

    /** One cell for each of the catalog's columns, which is unknown for one that was added later.
     * Those of equal rows are {@linkplain Arrays#deepEquals equal}. */
    @Nullable
    Object[] cells(byte[] image);

    /** A query for all of the table's rows, for {@link #write}. */
    String selectAll();

    /** What a trigger would write for the present row of that query. */
    Written write(ResultSet row) throws SQLException;

    /** A row as the change table holds it. The key is the same for all its versions, and serves only to sort by. */
    @SuppressWarnings("ArrayRecordComponent")
    record Written(byte[] key, byte[] image) {}
}
