package io.rowcast.internal.dialect.postgres.access;

import io.rowcast.internal.catalog.AccessModel;
import io.rowcast.internal.catalog.DatabaseSchema;
import io.rowcast.internal.catalog.QualifiedName;
import io.rowcast.internal.dialect.postgres.catalog.DdlCursor;
import io.rowcast.internal.dialect.postgres.catalog.DdlScanner;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Reads roles, grants and policies by following DDL in order. A statement that cannot change who may read what is passed over,
 * and one that can but is not understood is refused.
 */
public final class DdlAccess {

    private static final Set<String> LITERAL_SETTINGS = Set.of(
            "timezone", "datestyle", "intervalstyle", "timezone_abbreviations", "array_nulls", "transform_null_equals");

    private final Drafts drafts;
    private final DraftRoles roles;
    private final RelationStatements relations;
    private final RoutineStatements routines;
    private final GrantStatements grants;
    private final HiddenChanges hidden;

    private DdlAccess(Drafts drafts) {
        this.drafts = drafts;
        this.roles = drafts.roles;
        this.relations = new RelationStatements(drafts);
        this.routines = new RoutineStatements(drafts);
        this.grants = new GrantStatements(drafts, routines);
        this.hidden = new HiddenChanges(drafts);
    }

    /**
     * The access that the script leaves behind.
     *
     * @throws io.rowcast.RowcastException with the code {@code INVALID_DDL} and the line
     */
    public static AccessModel read(String ddl, DatabaseSchema schema) {
        HiddenChanges.requireOneDatabase(ddl);
        DdlAccess access = new DdlAccess(new Drafts(ddl, schema));
        DdlScanner scanner = new DdlScanner(ddl);
        for (DdlCursor statement = scanner.nextStatement(); statement != null; statement = scanner.nextStatement()) {
            access.follow(statement);
        }
        return access.build();
    }

    private void follow(DdlCursor statement) {
        DdlCursor role = statement.at("do") ? HiddenChanges.roleCreatedIfMissing(statement) : null;
        if (role != null) {
            roles.create(role, true);
            return;
        }
        hidden.check(statement);
        DdlCursor tokens = statement.copy();
        if (tokens.accept("create")) {
            create(tokens, () -> drafts.tables.follow(statement));
            return;
        }
        if (tokens.accept("alter")) {
            alter(tokens);
        } else if (tokens.accept("drop")) {
            drop(tokens);
        } else if (tokens.atAny("grant", "revoke")) {
            grants.follow(tokens);
        } else if (tokens.atAny("set", "reset")) {
            set(tokens);
        } else if (tokens.accept("reassign owned by")) {
            List<DraftRole> from = roles.readList(tokens);
            tokens.expect("to");
            DraftRole to = roles.read(tokens);
            drafts.all().filter(object -> from.contains(object.owner)).forEach(object -> object.giveTo(to));
        } else if (tokens.at("discard all")) {
            throw Unclear.effectOf("DISCARD ALL", tokens);
        }
        drafts.tables.follow(statement);
    }

    private void create(DdlCursor tokens, Runnable followTables) {
        boolean replace = tokens.accept("or replace");
        tokens.accept("global", "local");
        boolean temporary = tokens.accept("temporary", "temp");
        boolean plainView = tokens.accept("view", "recursive view");
        if (plainView || tokens.accept("table", "unlogged table", "foreign table", "materialized view")) {
            relations.create(tokens, temporary, plainView, replace, followTables);
            return;
        }
        followTables.run();
        if (acceptRole(tokens)) {
            roles.create(tokens, false);
        } else if (tokens.accept("policy")) {
            relations.createPolicy(tokens);
        } else if (tokens.atAny("function", "procedure")) {
            routines.create(tokens, tokens.next().is("procedure"), replace);
        } else if (tokens.accept("schema")) {
            createSchema(tokens);
        } else if (tokens.at("operator") || (tokens.at("cast") && tokens.has("with function"))) {
            drafts.hasOwnOperators = true;
        }
    }

    private void createSchema(DdlCursor tokens) {
        boolean ifNotExists = tokens.accept("if not exists");
        String written = tokens.at("authorization") ? null : tokens.name();
        Owned schema = new Owned(tokens.accept("authorization") ? roles.read(tokens) : roles.current());
        Unclear.requireEnd(tokens, "CREATE SCHEMA");
        String name = written == null ? schema.owner.name : written;
        if (!ifNotExists || !drafts.schemas.containsKey(name)) {
            drafts.defaults.applyTo(schema, Owned.Kind.SCHEMA, null, tokens);
            drafts.schemas.put(name, schema);
        }
    }

    private void alter(DdlCursor tokens) {
        if (acceptRole(tokens)) {
            roles.alter(tokens);
        } else if (tokens.accept("table", "foreign table", "view", "materialized view")) {
            relations.alter(tokens);
        } else if (tokens.accept("policy")) {
            relations.alterPolicy(tokens);
        } else if (tokens.accept("function", "procedure", "routine")) {
            routines.alter(tokens);
        } else if (tokens.accept("default privileges")) {
            grants.alterDefaults(tokens);
        } else if (tokens.accept("schema")) {
            alterSchema(tokens.name(), tokens);
        } else if (tokens.accept("type", "domain", "collation")) {
            String name = tokens.qualifiedName().name();
            if (tokens.atAny("rename to", "set schema", "rename value")) {
                disturbMentions(tokens.accept("rename value") ? tokens.string() : name);
            }
        }
    }

    private void alterSchema(String name, DdlCursor tokens) {
        Owned schema = drafts.schema(name);
        if (tokens.accept("owner to")) {
            schema.giveTo(roles.read(tokens));
            return;
        }
        tokens.expect("rename to");
        String to = tokens.name();
        drafts.schemas.remove(name);
        drafts.schemas.put(to, schema);
        drafts.routines.stream()
                .filter(routine -> routine.name.schema().equals(name))
                .forEach(routine -> routine.name = new QualifiedName(to, routine.name.name()));
        disturbMentions(name);
    }

    private void drop(DdlCursor tokens) {
        // These can take a policy with them by way of something that its text does not name.
        if (tokens.has("cascade")
                && tokens.atAny("schema", "type", "domain", "collation", "extension", "operator", "cast", "sequence")) {
            drafts.texts.forEach(text -> text.disturb("DROP with CASCADE"));
        }
        if (acceptRole(tokens)) {
            roles.drop(tokens);
        } else if (tokens.accept("policy")) {
            relations.dropPolicy(tokens);
        } else if (tokens.accept("function", "procedure", "routine")) {
            routines.drop(tokens);
        } else if (tokens.accept("schema")) {
            tokens.accept("if exists");
            for (DdlCursor item : tokens.items()) {
                String name = item.name();
                drafts.schemas.remove(name);
                drafts.routines.removeIf(routine -> routine.name.schema().equals(name));
            }
        }
    }

    private void set(DdlCursor tokens) {
        boolean reset = tokens.next().is("reset");
        boolean local = tokens.accept("local");
        if (!tokens.at("session authorization")) {
            tokens.accept("session");
        }
        boolean ofSession = tokens.accept("session authorization");
        String name = ofSession ? "session_authorization" : tokens.accept("time zone") ? "timezone" : tokens.name();
        name = name.toLowerCase(Locale.ROOT);
        if (name.equals("role") || name.equals("session_authorization")) {
            if (local) {
                throw Unclear.effectOf("SET LOCAL of a role", tokens);
            }
            roles.become(tokens, !name.equals("role"));
        } else if (reset) {
            drafts.literalSettings.removeAll(name.equals("all") ? LITERAL_SETTINGS : Set.of(name));
        } else if (LITERAL_SETTINGS.contains(name)) {
            drafts.literalSettings.add(name);
        } else if (name.equals("standard_conforming_strings")
                && tokens.accept("to", "=")
                && !Set.of("on", "true", "default").contains(tokens.next().text())) {
            throw Unclear.effectOf("turning standard_conforming_strings off", tokens);
        }
    }

    private void disturbMentions(String name) {
        drafts.texts.stream().filter(text -> text.mentions(name)).forEach(text -> text.disturb("renaming of " + name));
    }

    private static boolean acceptRole(DdlCursor tokens) {
        return !tokens.atAny("user mapping for", "user mapping if") && tokens.accept("role", "user", "group");
    }

    private AccessModel build() {
        AccessBuilder builder = new AccessBuilder(drafts.database.searchPath());
        builder.roles.putAll(roles.build());
        drafts.schemas.forEach((name, schema) -> builder.schemaUsers.put(name, schema.acl.grantees()));
        drafts.routines.stream()
                .filter(routine -> !routine.procedure)
                .forEach(routine ->
                        builder.sources.put(routine.signature(), routine.build(drafts.isOnSearchPath(routine))));
        drafts.relations().stream()
                .filter(relation -> !relation.table.name().schema().equals("pg_temp"))
                .forEach(relation -> builder.relations.put(relation.table.name(), relation.build(drafts.database)));
        PostgresAccess access = builder.build();
        for (DraftRoutine routine : drafts.routines) {
            if (routine.body != null && access.routines().containsKey(routine.signature())) {
                routine.body.requireUnchanged("function " + routine.signature());
            }
        }
        return access;
    }
}
