package io.rowcast.internal.dialect.postgres.access;

import io.rowcast.internal.catalog.AccessModel;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.dialect.postgres.catalog.CatalogQuery;
import io.rowcast.internal.dialect.postgres.catalog.PostgresNames;
import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the roles, grants and policies of a live database. It needs no privilege. */
public final class LiveAccess {

    private static final String SERIALIZATION_FAILURE = "40001";
    private static final String INSUFFICIENT_PRIVILEGE = "42501";

    /** All but the last two decide how an expression is printed. Printing one takes a lock on its tables. */
    private static final String SETTINGS = """
            select pg_catalog.set_config(name, value, true) from (values
                ('search_path', ?), ('TimeZone', 'UTC'), ('DateStyle', 'ISO'), ('IntervalStyle', 'postgres'),
                ('extra_float_digits', '3'), ('bytea_output', 'hex'), ('standard_conforming_strings', 'on'),
                ('quote_all_identifiers', 'off'), ('jit', 'off'), ('lock_timeout', '5s')) as setting(name, value)
            """;

    /** No catalog shows a custom setting from the server's configuration or the connection's options. */
    private static final String WITH_VALUES =
            "select name from pg_catalog.unnest(?) name where pg_catalog.current_setting(name, true) <> ''";

    private final Map<String, List<Fact>> facts = new HashMap<>();
    private final Map<String, String> roleNames = new HashMap<>(Map.of("0", Role.PUBLIC));
    private final Map<Long, QualifiedName> relationNames = new HashMap<>();
    private final Map<Long, String> signatures = new HashMap<>();
    private final List<String> searchPath;
    private final AccessBuilder builder;

    /** A row of {@link AccessQuery}. */
    private record Fact(long id, List<String> fields, List<String> roles, List<String> items) {

        String text(int field) {
            return fields.get(field);
        }

        boolean flag(int field) {
            return Boolean.parseBoolean(text(field));
        }

        QualifiedName name() {
            return new QualifiedName(text(0), text(1));
        }
    }

    private LiveAccess(List<String> searchPath) {
        this.searchPath = searchPath;
        this.builder = new AccessBuilder(searchPath);
    }

    /** Without auto-commit it reads within the connection's transaction, which it leaves open and unharmed. */
    @SuppressWarnings("try")
    public static AccessModel read(Connection connection, DatabaseSchema schema) throws SQLException {
        int version = connection.getMetaData().getDatabaseMajorVersion();
        LiveAccess access = new LiveAccess(schema.searchPath());
        try (Undo undo = begin(connection);
                PreparedStatement settings = connection.prepareStatement(SETTINGS)) {
            settings.setString(
                    1,
                    Stream.concat(schema.searchPath().stream(), Stream.of("pg_temp"))
                            .map(PostgresNames::quoted)
                            .collect(Collectors.joining(", ")));
            settings.execute();
            CatalogQuery.forEachRow(connection, AccessQuery.sql(version), access::collect);
        }
        access.readRoles(version >= Role.INHERITS_BY_GRANT);
        access.readSchemas();
        access.all("default").forEach(fact -> access.builder.defaults.add(fact.text(0)));
        access.all("relation").forEach(fact -> access.relationNames.put(fact.id(), fact.name()));
        access.readRoutines();
        access.readRelations();
        PostgresAccess model = access.builder.build();
        return access.builder.defaults.addAll(withValues(connection, model.settings()))
                ? access.builder.build()
                : model;
    }

    private static List<String> withValues(Connection connection, Set<String> settings) throws SQLException {
        List<String> found = new ArrayList<>();
        if (!settings.isEmpty()) {
            try (PreparedStatement statement = connection.prepareStatement(WITH_VALUES)) {
                statement.setArray(1, connection.createArrayOf("text", settings.toArray()));
                try (ResultSet rows = statement.executeQuery()) {
                    while (rows.next()) {
                        found.add(rows.getString(1));
                    }
                }
            }
        }
        return found;
    }

    private static Undo begin(Connection connection) throws SQLException {
        if (!connection.getAutoCommit()) {
            Savepoint savepoint = connection.setSavepoint();
            return () -> {
                connection.rollback(savepoint);
                connection.releaseSavepoint(savepoint);
            };
        }
        connection.setAutoCommit(false);
        return () -> {
            connection.rollback();
            connection.setAutoCommit(true);
        };
    }

    private void collect(ResultSet row) throws SQLException {
        facts.computeIfAbsent(row.getString("kind"), kind -> new ArrayList<>())
                .add(new Fact(row.getLong("id"), texts(row, "fields"), texts(row, "roles"), texts(row, "items")));
    }

    private static List<String> texts(ResultSet row, String column) throws SQLException {
        Array array = row.getArray(column);
        List<String> texts = array == null ? List.of() : Arrays.asList((String[]) array.getArray());
        // The functions that print an object look at the newest catalog, and give NULL if it is gone.
        if (texts.stream().anyMatch(Objects::isNull)) {
            throw new SQLException(
                    "A table or function was dropped while the policies were being read. Try again",
                    SERIALIZATION_FAILURE);
        }
        return texts;
    }

    private void readRoles(boolean inheritsByGrant) {
        all("role").forEach(fact -> roleNames.put(Long.toString(fact.id()), fact.text(0)));
        for (Fact fact : all("role")) {
            Set<String> inherits = roles(fact.roles());
            Set<String> memberOf = roles(fact.items());
            if (fact.flag(4)) {
                inherits.add(Role.DATABASE_OWNER);
                memberOf.add(Role.DATABASE_OWNER);
            }
            builder.roles.put(
                    fact.text(0),
                    new Role(
                            fact.flag(1),
                            fact.flag(2),
                            inheritsByGrant || fact.flag(3) ? inherits : Set.of(),
                            memberOf));
        }
    }

    private void readSchemas() throws SQLException {
        for (Fact fact : all("schema")) {
            String name = fact.text(0);
            // The server would skip it, and so print bare names that mean something else on the whole path.
            if (searchPath.contains(name) && !fact.flag(1)) {
                throw new SQLException(
                        "Policies cannot be read without access to the catalog's search path. Run: GRANT USAGE ON SCHEMA "
                                + PostgresNames.quoted(name) + " TO the connection's role",
                        INSUFFICIENT_PRIVILEGE);
            }
            builder.schemaUsers.put(name, roles(fact.roles()));
        }
    }

    private void readRoutines() {
        all("routine").forEach(fact -> signatures.put(fact.id(), fact.name() + "(" + fact.text(2) + ")"));
        for (Fact fact : all("routine")) {
            builder.sources.put(
                    signatures.get(fact.id()),
                    new RoutineSource(
                            fact.name(),
                            fact.flag(3),
                            Integer.parseInt(fact.text(4)),
                            Integer.parseInt(fact.text(5)),
                            fact.text(6),
                            fact.flag(7),
                            fact.flag(8),
                            roles(fact.roles()),
                            fact.text(9).isEmpty() ? null : role(fact.text(9)),
                            fact.flag(10),
                            fact.text(11),
                            fact.text(12),
                            new NodeTree(fact.text(13)).uses(relationNames, signatures, 0)));
        }
    }

    private void readRelations() {
        Map<Long, List<Fact>> columnGrants = byObject("column");
        Map<Long, List<Fact>> policies = byObject("policy");
        Map<Long, List<Fact>> views = byObject("view");
        for (Fact fact : all("relation")) {
            String owner = role(fact.text(2));
            Map<String, Set<String>> columns = new HashMap<>();
            fact.items().forEach(column -> columns.put(column, Set.of()));
            columnGrants
                    .getOrDefault(fact.id(), List.of())
                    .forEach(grant -> columns.put(grant.text(0), roles(grant.roles())));
            Relation.RowSecurity security = new Relation.RowSecurity(
                    fact.flag(4) ? null : owner,
                    policies.getOrDefault(fact.id(), List.of()).stream()
                            .map(this::policy)
                            .collect(Collectors.toSet()));
            List<Fact> view = views.get(fact.id());
            builder.relations.put(
                    fact.name(),
                    new Relation(
                            roles(fact.roles()),
                            columns,
                            fact.flag(3) ? security : null,
                            view == null ? null : view(view.get(0), owner)));
        }
    }

    private Policy policy(Fact fact) {
        return new Policy(
                fact.flag(0),
                roles(fact.roles()),
                fact.text(1),
                new NodeTree(fact.text(2)).uses(relationNames, signatures, 0));
    }

    private Relation.View view(Fact fact, String owner) {
        NodeTree tree = new NodeTree(fact.text(1));
        return new Relation.View(
                fact.flag(0) ? null : owner,
                tree.digest() + (tree.callsAny(fact.items()) ? " " + Reading.HAS_ROLE : ""),
                tree.uses(relationNames, signatures, fact.id()));
    }

    private List<Fact> all(String kind) {
        return facts.getOrDefault(kind, List.of());
    }

    private Map<Long, List<Fact>> byObject(String kind) {
        return all(kind).stream().collect(Collectors.groupingBy(Fact::id));
    }

    private Set<String> roles(List<String> numbers) {
        return numbers.stream().map(this::role).collect(Collectors.toCollection(HashSet::new));
    }

    /** A race with DROP ROLE can leave a grant to a role that is gone. Nobody has its privileges. */
    private String role(String number) {
        return roleNames.getOrDefault(number, "pg_dropped_" + number);
    }

    private interface Undo extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }
}
