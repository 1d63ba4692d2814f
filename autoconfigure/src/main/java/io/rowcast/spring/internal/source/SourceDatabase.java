package io.rowcast.spring.internal.source;

import io.rowcast.engine.Catalog;
import io.rowcast.engine.Fencing;
import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Connections;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The database that changes come from.
 *
 * @param name of the stored state, and of what capture keeps in the database
 * @param generatedColumns whether changes carry the values of generated columns
 * @param fencing null if the database itself says what a read sees
 * @param unfit the tables that cannot be watched, each with the reason
 */
public record SourceDatabase(
        String name,
        Catalog catalog,
        Connections connections,
        boolean generatedColumns,
        @Nullable Fencing fencing,
        Lack lack,
        Map<Table, String> unfit) {

    public SourceDatabase(
            String name,
            Catalog catalog,
            Connections connections,
            boolean generatedColumns,
            @Nullable Fencing fencing) {
        this(name, catalog, connections, generatedColumns, fencing, Lack.NOTHING, Map.of());
    }

    public SourceDatabase(String name, Catalog catalog, Connections connections, boolean generatedColumns) {
        this(name, catalog, connections, generatedColumns, null);
    }

    public SourceDatabase lacking(Lack other) {
        return new SourceDatabase(name, catalog, connections, generatedColumns, fencing, other, unfit);
    }

    public SourceDatabase without(Map<Table, String> unfitTables) {
        return new SourceDatabase(name, catalog, connections, generatedColumns, fencing, lack, unfitTables);
    }

    /** What the changes of all tables lack. */
    public enum Lack {
        NOTHING,
        /** NaN and the infinities look like NULL. */
        NON_FINITE_NUMBERS,
        /** They come in any order, and may repeat. */
        ORDER
    }
}
