package io.rowcast.internal.read;

import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.sql.Analyzer;
import io.rowcast.internal.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the statements that read a MATCH query's rows. Thread-safe. */
public final class ReadStatements {
    public ReadStatements(Dialect dialect, Analyzer analyzer, ValueRules values) {}

    /**
     * The query, with more columns of its table at the end of its select list.
     *
     * @param binds as the program gave them, one for each bind of the text
     * @param hiddenColumns stored names
     */
    public ReadStatement select(String sql, @Nullable Object[] binds, List<String> hiddenColumns) {
        throw new UnsupportedOperationException();
    }

    /**
     * The rows of a statement that have one of these keys.
     *
     * @param types of all its columns
     * @param key the positions of the key's columns among them
     * @param keys at least one, each with a value for every column of the key
     */
    public ReadStatement byKeys(ReadStatement all, List<SqlType> types, List<Integer> key, List<Object[]> keys) {
        throw new UnsupportedOperationException();
    }
}
