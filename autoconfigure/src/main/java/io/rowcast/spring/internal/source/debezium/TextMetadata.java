package io.rowcast.spring.internal.source.debezium;

import io.debezium.connector.postgresql.PostgresType;
import io.debezium.connector.postgresql.TypeRegistry;
import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.jdbc.JdbcConfiguration;
import io.debezium.relational.Column;
import io.debezium.relational.TableId;
import io.debezium.relational.Tables.ColumnNameFilter;
import io.rowcast.spring.internal.source.slot.WatchedTable;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;

/**
 * What Debezium's decoder is told about a table whenever the stream describes one. As text, a cell is not parsed, and
 * without a default or a key there is nothing else to look up.
 */
final class TextMetadata extends PostgresConnection {

    private static final String COLUMNS = """
            select attname, attrelid::bigint from pg_attribute
            join pg_class c on c.oid = attrelid join pg_namespace n on n.oid = relnamespace
            where nspname = ? and relname = ? and attnum > 0 and not attisdropped""";

    private final TypeRegistry types;
    private final Consumer<TableId> onDescribed;
    private final Map<Long, WatchedTable> watchedByOid = new HashMap<>();

    TextMetadata(
            JdbcConfiguration configuration,
            PostgresConnection general,
            List<WatchedTable> watched,
            Consumer<TableId> onDescribed) {
        super(configuration, CONNECTION_GENERAL);
        this.onDescribed = onDescribed;
        this.types = new TextTypes(general);
        watched.forEach(table -> watchedByOid.put(table.oid(), table));
    }

    @Override
    public TypeRegistry getTypeRegistry() {
        return types;
    }

    @Override
    public List<Column> getTableColumnsForDecoder(TableId table, ColumnNameFilter filter) throws SQLException {
        onDescribed.accept(table);
        List<Column> columns = new ArrayList<>();
        prepareQuery(
                COLUMNS,
                statement -> {
                    statement.setString(1, table.schema());
                    statement.setString(2, table.table());
                },
                rows -> {
                    while (rows.next()) {
                        requireSameName(table, watchedByOid.get(rows.getLong(2)));
                        columns.add(Column.editor()
                                .name(rows.getString(1))
                                .type("text")
                                .optional(true)
                                .create());
                    }
                });
        return columns;
    }

    /** Debezium drops a name that is no column from this list. An empty list would make it warn and try indexes. */
    @Override
    public List<String> readPrimaryKeyNames(DatabaseMetaData metadata, TableId table) {
        return new ArrayList<>(List.of(""));
    }

    /** Debezium would go on decoding a renamed table by the positions that its columns had before. */
    private static void requireSameName(TableId described, @Nullable WatchedTable watched) {
        if (watched != null
                && !(watched.table().schema().equals(described.schema())
                        && watched.table().name().equals(described.table()))) {
            throw watched.renamedTo(described.schema(), described.table());
        }
    }

    private static final class TextTypes extends TypeRegistry {

        /** Null only while the superclass loads the real types. */
        private final @Nullable PostgresType text;

        TextTypes(PostgresConnection connection) {
            super(connection, Set.of("pg_catalog"));
            this.text = super.get(Oid.TEXT);
        }

        @Override
        public PostgresType get(int oid) {
            return text != null ? text : super.get(oid);
        }

        @Override
        public PostgresType get(String schema, String name) {
            return get(Oid.TEXT);
        }
    }
}
