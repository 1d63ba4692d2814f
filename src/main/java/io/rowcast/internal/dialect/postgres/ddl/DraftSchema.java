package io.rowcast.internal.dialect.postgres.ddl;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.dialect.postgres.catalog.BuiltInTypes;
import io.rowcast.internal.dialect.postgres.catalog.CatalogQuery;
import io.rowcast.internal.dialect.postgres.catalog.DdlCursor;
import io.rowcast.internal.dialect.postgres.catalog.Locales;
import io.rowcast.internal.dialect.postgres.catalog.PostgresNames;
import io.rowcast.internal.dialect.postgres.catalog.WrittenName;
import io.rowcast.internal.dialect.postgres.catalog.WrittenType;
import io.rowcast.internal.type.Collation;
import io.rowcast.internal.type.SqlType;
import io.rowcast.internal.type.TypeKind;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The database that the statements read so far have made. */
final class DraftSchema {

    private static final int ASSUMED_VERSION = 15;
    private static final List<String> DEFAULT_PATH = List.of(PostgresNames.DEFAULT_SCHEMA);

    private final List<String> searchPath = new ArrayList<>(DEFAULT_PATH);

    final Namespace<DraftTable> tables = new Namespace<>(searchPath);
    final Namespace<DraftType> types = new Namespace<>(searchPath);
    final Namespace<DraftCollation> collations = new Namespace<>(searchPath);

    /** Whether the search path begins with the schema that is named for the user, if there is one. */
    boolean searchesUsersSchema = true;

    List<String> searchPath() {
        return List.copyOf(searchPath);
    }

    void resetSearchPath() {
        setSearchPath(DEFAULT_PATH);
        searchesUsersSchema = true;
    }

    /** Every schema in it is taken to exist, except the one named for the user. */
    void setSearchPath(List<String> schemas) {
        searchesUsersSchema = schemas.contains("$user");
        searchPath.clear();
        schemas.stream()
                .filter(schema -> !schema.isEmpty() && !schema.equals("$user") && CatalogQuery.isUserSchema(schema))
                .forEach(searchPath::add);
    }

    /** Reads the name of something that is being created. */
    QualifiedName newName(DdlCursor tokens) {
        WrittenName written = tokens.qualifiedName();
        String schema = written.schema();
        if (schema == null && searchPath.isEmpty()) {
            throw tokens.error("the search path is empty, so " + written + " needs a schema");
        }
        return new QualifiedName(schema == null ? searchPath.get(0) : schema, written.name());
    }

    /** A table whose columns are known. */
    DraftTable table(WrittenName written, DdlCursor source) {
        DraftTable table =
                tables.find(written).orElseThrow(() -> source.error("no earlier statement creates table " + written));
        if (table.kind.isView()) {
            throw source.cannotFollow("using the columns of view " + written);
        }
        return table;
    }

    TypeUse readType(DdlCursor tokens) {
        WrittenType written = WrittenType.parse(tokens);
        WrittenName name = written.name();
        Optional<SqlType> builtIn = BuiltInTypes.resolve(written, tokens);
        return new TypeUse(
                builtIn.orElseGet(
                        () -> SqlType.of(TypeKind.OTHER, BuiltInTypes.displayName(name.schema(), name.name()))),
                builtIn.isPresent() ? null : types.find(name).orElse(null),
                written.array(),
                null);
    }

    DraftCollation readCollation(DdlCursor tokens) {
        WrittenName written = tokens.qualifiedName();
        String name = written.name();
        QualifiedName builtIn = new QualifiedName(PostgresNames.BUILT_IN_SCHEMA, name);
        if (written.reachesBuiltIns() && name.equals("default")) {
            return new DraftCollation(builtIn, null);
        }
        return collations
                .find(written)
                .orElseGet(() -> new DraftCollation(
                        builtIn, written.reachesBuiltIns() ? Locales.predefined(name) : Locales.opaque(name, false)));
    }

    /** Drops it with its partitions or inheritors. */
    void dropTable(DraftTable table) {
        for (DraftTable member : table.family()) {
            List.copyOf(member.parents).forEach(member::detachFrom);
            tables.remove(member);
        }
    }

    /** Drops the domains and columns that use a type or collation, and the type itself. */
    void dropUsersOf(Draft dropped) {
        dropColumns(column -> column.type.dependsOn(dropped));
        types.all().stream().filter(type -> type.dependsOn(dropped)).forEach(types::remove);
    }

    void dropColumns(Predicate<DraftColumn> doomed) {
        for (DraftTable table : tables.all()) {
            table.columns.stream().filter(doomed).toList().forEach(column -> table.dropColumn(column, false));
        }
    }

    DatabaseSchema build() {
        // A dump empties the path for its own safety; that says nothing about the sessions that run queries.
        if (searchPath.isEmpty()) {
            resetSearchPath();
        }
        Map<QualifiedName, TableDefinition> builtTables = new LinkedHashMap<>();
        tables.all().stream()
                .filter(table -> CatalogQuery.isUserSchema(table.name.schema()))
                .forEach(table -> builtTables.put(table.name, table.build()));
        Map<String, Collation> visible = new HashMap<>();
        visible.put("default", Collation.C_UTF8);
        Locales.WELL_KNOWN.forEach(name -> visible.put(name, Locales.predefined(name)));
        searchPath.stream()
                .flatMap(schema -> collations.inSchema(schema).stream())
                .flatMap(collation -> Stream.ofNullable(collation.build()))
                .forEach(collation -> visible.putIfAbsent(collation.name(), collation));
        return new DatabaseSchema(
                builtTables,
                types.all().stream().collect(Collectors.toMap(type -> type.name, DraftType::build)),
                visible,
                Collation.C_UTF8,
                Set.of(),
                Set.of(),
                searchPath,
                ZoneOffset.UTC,
                ASSUMED_VERSION);
    }
}
