package io.rowcast.internal.catalog;

import io.rowcast.internal.type.Collation;
import io.rowcast.internal.type.SqlType;
import java.time.ZoneId;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables and types of one database, and the session settings that change what a query means.
 *
 * @param types enums, domains (as their base types) and other types that the database does not have built in
 * @param collations collations by name, for COLLATE
 * @param usersFunctions the names of the functions on the search path that the database does not have built in
 * @param usersNumberFunctions those of them that a call with one number could mean in place of a built-in one for its type
 * @param searchPath the schemas in which a bare name is looked up, in order
 * @param majorVersion the server's major version, where answers differ between versions
 * @param settings whatever else only its dialect understands
 */
public record DatabaseSchema(
        Map<QualifiedName, TableDefinition> tables,
        Map<QualifiedName, SqlType> types,
        Map<String, Collation> collations,
        Collation defaultCollation,
        Set<String> usersFunctions,
        Set<String> usersNumberFunctions,
        List<String> searchPath,
        ZoneId timeZone,
        int majorVersion,
        Map<String, String> settings) {

    public DatabaseSchema {
        tables = Collections.unmodifiableMap(new LinkedHashMap<>(tables));
        types = Map.copyOf(types);
        collations = Map.copyOf(collations);
        usersFunctions = Set.copyOf(usersFunctions);
        usersNumberFunctions = Set.copyOf(usersNumberFunctions);
        searchPath = List.copyOf(searchPath);
        settings = Collections.unmodifiableMap(new TreeMap<>(settings));
    }

    /** One without settings. */
    public DatabaseSchema(
            Map<QualifiedName, TableDefinition> tables,
            Map<QualifiedName, SqlType> types,
            Map<String, Collation> collations,
            Collation defaultCollation,
            Set<String> usersFunctions,
            Set<String> usersNumberFunctions,
            List<String> searchPath,
            ZoneId timeZone,
            int majorVersion) {
        this(
                tables,
                types,
                collations,
                defaultCollation,
                usersFunctions,
                usersNumberFunctions,
                searchPath,
                timeZone,
                majorVersion,
                Map.of());
    }

    public DatabaseSchema withSettings(Map<String, String> newSettings) {
        return new DatabaseSchema(
                tables,
                types,
                collations,
                defaultCollation,
                usersFunctions,
                usersNumberFunctions,
                searchPath,
                timeZone,
                majorVersion,
                newSettings);
    }

    public DatabaseSchema withTimeZone(ZoneId zone) {
        return new DatabaseSchema(
                tables,
                types,
                collations,
                defaultCollation,
                usersFunctions,
                usersNumberFunctions,
                searchPath,
                zone,
                majorVersion,
                settings);
    }

    /** A table by its stored name. Without a schema, the search path decides. */
    public Optional<TableDefinition> table(@Nullable String schema, String name) {
        return find(tables, schema, name);
    }

    /** A type by its stored name. Without a schema, the search path decides. */
    public Optional<SqlType> type(@Nullable String schema, String name) {
        return find(types, schema, name);
    }

    private <T> Optional<T> find(Map<QualifiedName, T> objects, @Nullable String schema, String name) {
        return (schema == null ? searchPath : List.of(schema))
                .stream()
                        .flatMap(candidate -> Stream.ofNullable(objects.get(new QualifiedName(candidate, name))))
                        .findFirst();
    }
}
