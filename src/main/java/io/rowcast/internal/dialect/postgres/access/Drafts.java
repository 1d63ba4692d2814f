package io.rowcast.internal.dialect.postgres.access;

import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.dialect.postgres.catalog.DdlCursor;
import io.rowcast.internal.dialect.postgres.catalog.WrittenName;
import io.rowcast.internal.dialect.postgres.ddl.DdlTables;
import io.rowcast.internal.dialect.postgres.ddl.DraftTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The roles, schemas, relations and functions that the statements read so far have made. */
final class Drafts {

    /** A bare call means these, whatever the user has of the same name. */
    private static final Set<String> BUILT_IN_WITHOUT_ARGUMENTS = Set.of("""
            clock_timestamp count cume_dist current_database current_query current_schema current_user dense_rank
            gen_random_uuid get_current_ts_config getdatabaseencoding getpgusername icu_unicode_version inet_client_addr
            inet_client_port inet_server_addr inet_server_port json_build_array json_build_object jsonb_build_array
            jsonb_build_object lastval make_interval now percent_rank pi random random_normal rank row_number session_user
            statement_timestamp system_user timeofday transaction_timestamp txid_current txid_current_if_assigned
            txid_current_snapshot unicode_version uuidv4 uuidv7 version""".split("\\s+", -1));

    final DatabaseSchema database;
    final DdlTables tables;
    final DraftRoles roles;
    final DefaultPrivileges defaults;
    final Map<String, Owned> schemas = new HashMap<>();
    final List<DraftRoutine> routines = new ArrayList<>();

    /** All so far, also those of what has been dropped. */
    final List<BoundText> texts = new ArrayList<>();

    /** The settings in force that change what a literal means. */
    final Set<String> literalSettings = new TreeSet<>();

    /** Whether there is an operator or cast that runs a function of the user's. */
    boolean hasOwnOperators;

    private final Map<DraftTable, DraftRelation> relations = new HashMap<>();

    Drafts(String ddl, DatabaseSchema database) {
        this.database = database;
        this.tables = DdlTables.before(ddl, database);
        this.roles = new DraftRoles(database.majorVersion());
        this.defaults = new DefaultPrivileges(roles);
        Owned everybodys = new Owned(roles.named(Role.DATABASE_OWNER));
        everybodys.acl.grant(everybodys.owner, everybodys.owner, false);
        everybodys.acl.grant(roles.named(Role.PUBLIC), everybodys.owner, false);
        schemas.put("public", everybodys);
    }

    /** One that no statement has created is the runner's. */
    Owned schema(String name) {
        return schemas.computeIfAbsent(name, given -> runners(new Owned(roles.runner)));
    }

    /** One that no statement has created is the runner's. */
    DraftRelation relation(DraftTable table) {
        return relations.computeIfAbsent(table, given -> runners(new DraftRelation(table, roles.runner)));
    }

    void add(DraftRelation relation) {
        relations.put(relation.table, relation);
    }

    List<DraftRelation> relations() {
        return tables.all().stream().map(this::relation).toList();
    }

    Optional<DraftRelation> findRelation(WrittenName name, DdlCursor source) {
        requireKnownPath(name, source);
        return tables.find(name).map(this::relation);
    }

    DraftRelation relation(WrittenName name, DdlCursor source) {
        return findRelation(name, source)
                .orElseThrow(() -> source.error("neither the catalog nor an earlier statement has table " + name));
    }

    /** Reads the name of something that is being created. */
    QualifiedName newName(DdlCursor tokens) {
        requireKnownPath(tokens.copy().qualifiedName(), tokens);
        return tables.newName(tokens);
    }

    /** The functions of that name, in the order of the search path. */
    List<DraftRoutine> routinesNamed(WrittenName name, List<String> searchPath) {
        return (name.schema() == null ? searchPath : List.of(name.schema()))
                .stream()
                        .map(schema -> new QualifiedName(schema, name.name()))
                        .flatMap(whole -> routines.stream().filter(routine -> routine.name.equals(whole)))
                        .toList();
    }

    /** Whether its name alone means it in the catalog's sessions. */
    boolean isOnSearchPath(DraftRoutine routine) {
        String name = routine.name.name();
        return !(routine.arguments.isEmpty() && mayBeBuiltIn(name))
                && routinesNamed(new WrittenName(null, name), database.searchPath()).stream()
                        .filter(other -> other.arguments.equals(routine.arguments))
                        .findFirst()
                        .filter(routine::equals)
                        .isPresent();
    }

    static boolean mayBeBuiltIn(String functionWithoutArguments) {
        return BUILT_IN_WITHOUT_ARGUMENTS.contains(functionWithoutArguments)
                || functionWithoutArguments.startsWith("pg_")
                || functionWithoutArguments.endsWith("multirange");
    }

    Stream<Owned> all() {
        return Stream.of(schemas.values(), relations(), routines).flatMap(Collection::stream);
    }

    private void requireKnownPath(WrittenName name, DdlCursor source) {
        String user = roles.current().name;
        if (name.schema() == null && tables.searchesUsersSchema() && schemas.containsKey(user)) {
            throw source.error("role " + user + " has a schema of its name, so " + name
                    + " needs a schema, or a search path without \"$user\"");
        }
    }

    private <T extends Owned> T runners(T object) {
        object.acl.grant(roles.runner, roles.runner, false);
        return object;
    }
}
