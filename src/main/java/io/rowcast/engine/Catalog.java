package io.rowcast.engine;

import io.rowcast.RowcastException;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.Dialect;
import io.rowcast.internal.dialect.ValueRules;
import io.rowcast.internal.dialect.h2.H2Dialect;
import io.rowcast.internal.dialect.mysql.MySqlDialect;
import io.rowcast.internal.dialect.postgres.PostgresDialect;
import io.rowcast.internal.dialect.sqlite.SqliteDialect;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.sql.Analyzer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The tables that queries may read, and the session settings under which they run. Immutable and thread-safe. */
public final class Catalog {

    private static final List<Dialect> DIALECTS =
            List.of(new PostgresDialect(), new MySqlDialect(), new SqliteDialect(), new H2Dialect());

    private final Dialect dialect;
    private final DatabaseSchema schema;
    private final ValueRules values;
    private final Analyzer analyzer;
    private final Map<String, String> views;
    private final Map<QualifiedName, Table> tables = new LinkedHashMap<>();

    private Catalog(Dialect general, DatabaseSchema schema, Map<String, String> views) {
        this.views = views;
        this.dialect = general.of(schema);
        this.schema = schema;
        this.values = dialect.values(schema);
        this.analyzer = new Analyzer(dialect, schema, views);
        for (TableDefinition definition : schema.tables().values()) {
            tables.put(definition.name(), new Table(definition, tables.size(), dialect, values, analyzer));
        }
    }

    /** Reads PostgreSQL DDL. The time zone is UTC and the default collation C.UTF-8. */
    public static Catalog fromDdl(String ddl) {
        return fromDdl("postgresql", ddl);
    }

    /** Reads DDL in the named dialect. */
    public static Catalog fromDdl(String dialect, String ddl) {
        Dialect chosen = choose(dialect, candidate -> candidate.name().equalsIgnoreCase(dialect));
        return new Catalog(chosen, chosen.readDdl(ddl), Map.of());
    }

    /** Reads a live database, with the connection's search path and time zone. The connection stays open. */
    public static Catalog read(Connection connection) throws SQLException {
        String product = connection.getMetaData().getDatabaseProductName();
        Dialect chosen = choose(product, candidate -> candidate.serves(product));
        return new Catalog(chosen, chosen.read(connection), Map.of());
    }

    /** As {@link #fromDdl(String, String)} takes it. */
    public String dialectName() {
        return dialect.name();
    }

    /** The same tables in a session with another time zone. */
    public Catalog withTimeZone(ZoneId zone) {
        return new Catalog(dialect, schema.withTimeZone(zone), views);
    }

    /**
     * The same tables, with virtual ones that any query may read: for each name as written in SQL, a query without
     * placeholders. Nothing is created in the database. Make row changes with the new catalog's tables.
     *
     * @throws RowcastException if a name is taken, a text is not one query, or views read each other in a circle
     */
    public Catalog withViews(Map<String, String> newViews) {
        return new Catalog(dialect, schema, new LinkedHashMap<>(newViews));
    }

    /**
     * A table by its name as written in SQL: {@code orders}, {@code shop.orders} or {@code "Orders"}.
     *
     * @throws RowcastException if there is none
     */
    public Table table(String name) {
        return table(analyzer.table(name));
    }

    /** A table by its schema and name exactly as the database stores them. */
    public Optional<Table> findTable(String schemaName, String name) {
        return Optional.ofNullable(tables.get(new QualifiedName(schemaName, name)));
    }

    /** The table of which this one is directly a partition. */
    public Optional<Table> partitionParent(Table table) {
        return Optional.ofNullable(table.definition().partitionParent()).map(tables::get);
    }

    /** All its tables. */
    public List<Table> tables() {
        return List.copyOf(tables.values());
    }

    Table table(TableDefinition definition) {
        return Objects.requireNonNull(tables.get(definition.name()));
    }

    void requireOwn(Table table) {
        if (tables.get(table.definition().name()) != table) {
            throw new IllegalArgumentException(table + " is a table of another catalog than this engine's");
        }
    }

    Dialect dialect() {
        return dialect;
    }

    DatabaseSchema schema() {
        return schema;
    }

    Analyzer analyzer() {
        return analyzer;
    }

    ValueRules values() {
        return values;
    }

    private static Dialect choose(String asked, Predicate<Dialect> test) {
        return DIALECTS.stream()
                .filter(test)
                .findFirst()
                .orElseThrow(() -> ErrorCode.UNSUPPORTED_DATABASE.exception("'" + asked + "' is not supported. Use "
                        + DIALECTS.stream().map(Dialect::name).collect(Collectors.joining(" or "))));
    }
}
