package io.rowcast.internal.dialect.postgres.access;

import io.rowcast.internal.dialect.postgres.catalog.DdlCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Follows GRANT, REVOKE and ALTER DEFAULT PRIVILEGES, for the privileges that reading needs. */
final class GrantStatements {

    private static final String[] OTHER_OBJECTS = {
        "sequence",
        "database",
        "domain",
        "type",
        "language",
        "tablespace",
        "parameter",
        "large object",
        "foreign data wrapper",
        "foreign server",
        "procedure",
        "all sequences",
        "all procedures"
    };

    private static final Set<String> PRIVILEGES = Set.of(
            "all",
            "select",
            "insert",
            "update",
            "delete",
            "truncate",
            "references",
            "trigger",
            "maintain",
            "usage",
            "create",
            "execute",
            "rule");

    private final Drafts drafts;
    private final RoutineStatements routines;

    /** Without columns, it is on the whole object. */
    private record Privilege(String name, List<String> columns) {

        boolean includes(Owned.Kind kind) {
            return name.equals("all") || name.equals(kind.privilege);
        }
    }

    /** @param option WITH GRANT OPTION, or GRANT OPTION FOR */
    private record Action(boolean grants, List<DraftRole> grantees, boolean option) {

        void applyTo(Acl acl, DraftRole grantor, DraftRole owner) {
            for (DraftRole grantee : grantees) {
                if (grants) {
                    acl.grant(grantee, grantor, option);
                } else {
                    acl.revoke(grantee, grantor, option, owner);
                }
            }
        }
    }

    GrantStatements(Drafts drafts, RoutineStatements routines) {
        this.drafts = drafts;
        this.routines = routines;
    }

    /** Reads from GRANT or REVOKE. */
    void follow(DdlCursor tokens) {
        boolean grants = tokens.next().is("grant");
        if (!tokens.has("on")) {
            if (grants) {
                drafts.roles.grantMembership(tokens);
            } else {
                drafts.roles.revokeMembership(tokens);
            }
            return;
        }
        boolean onlyOption = !grants && tokens.accept("grant option for");
        List<Privilege> privileges = privileges(tokens);
        if (Stream.of(OTHER_OBJECTS).anyMatch(kind -> acceptKind(tokens, kind))) {
            return;
        }
        List<Owned> objects = new ArrayList<>();
        Owned.Kind kind = readObjects(tokens, objects);
        Action action = action(tokens, grants, onlyOption);
        for (Privilege privilege : privileges) {
            if (!PRIVILEGES.contains(privilege.name())) {
                throw Unclear.effectOf("the privilege " + privilege.name(), tokens);
            }
            if (privilege.includes(kind)) {
                objects.forEach(object -> apply(action, privilege, object, tokens));
            }
        }
    }

    /** Reads from after ALTER DEFAULT PRIVILEGES. */
    void alterDefaults(DdlCursor tokens) {
        List<DraftRole> creators = List.of(drafts.roles.current());
        List<Owned> schemas = new ArrayList<>();
        while (!tokens.atAny("grant", "revoke")) {
            if (tokens.accept("for role", "for user")) {
                creators = drafts.roles.readList(tokens);
            } else {
                tokens.expect("in schema");
                names(tokens).forEach(name -> schemas.add(drafts.schema(name)));
            }
        }
        boolean grants = tokens.next().is("grant");
        boolean onlyOption = !grants && tokens.accept("grant option for");
        List<Privilege> privileges = privileges(tokens);
        Owned.Kind kind = Owned.Kind.acceptPlural(tokens);
        if (kind == null || privileges.stream().noneMatch(privilege -> privilege.includes(kind))) {
            return;
        }
        Action action = action(tokens, grants, onlyOption);
        for (DraftRole creator : creators) {
            if (schemas.isEmpty()) {
                action.applyTo(drafts.defaults.of(creator, kind, null), creator, creator);
            }
            schemas.forEach(schema -> action.applyTo(drafts.defaults.of(creator, kind, schema), creator, creator));
        }
    }

    private void apply(Action action, Privilege privilege, Owned object, DdlCursor source) {
        if (privilege.columns().isEmpty()) {
            DraftRole grantor = grantor(object, object.acl, source);
            // What is revoked from a table is revoked from each of its columns.
            (action.grants() ? List.of(object.acl) : object.acls())
                    .forEach(acl -> action.applyTo(acl, grantor, object.owner));
        } else if (object instanceof DraftRelation relation) {
            for (String column : privilege.columns()) {
                Acl acl = relation.column(column, source);
                action.applyTo(acl, grantor(object, acl, source), object.owner);
            }
        } else {
            throw source.error("only a table has columns");
        }
    }

    /** The role in whose name the current one grants. Without one, the server only warns. */
    private DraftRole grantor(Owned object, Acl part, DdlCursor source) {
        DraftRole current = drafts.roles.current();
        if (current.superuser) {
            return object.owner;
        }
        return current.held().stream()
                .filter(role -> role.equals(object.owner) || object.acl.mayGrant(role) || part.mayGrant(role))
                .findFirst()
                .orElseThrow(() -> source.error("no earlier statement makes " + current.name
                        + " a superuser or the owner, or gives it the grant option"));
    }

    /** What is not known, such as a sequence or an extension's function, is left out. */
    private Owned.Kind readObjects(DdlCursor tokens, List<Owned> objects) {
        if (tokens.accept("all tables in schema")) {
            List<String> schemas = names(tokens);
            drafts.relations().stream()
                    .filter(relation -> schemas.contains(relation.table.name().schema()))
                    .forEach(objects::add);
            return Owned.Kind.TABLE;
        }
        if (tokens.accept("all functions in schema", "all routines in schema")) {
            List<String> schemas = names(tokens);
            drafts.routines.stream()
                    .filter(routine -> !routine.procedure && schemas.contains(routine.name.schema()))
                    .forEach(objects::add);
            return Owned.Kind.FUNCTION;
        }
        if (acceptKind(tokens, "schema")) {
            names(tokens).forEach(name -> objects.add(drafts.schema(name)));
            return Owned.Kind.SCHEMA;
        }
        boolean functions = acceptKind(tokens, "function") || acceptKind(tokens, "routine");
        tokens.accept("table");
        do {
            if (functions) {
                objects.addAll(routines.read(tokens));
            } else {
                drafts.findRelation(tokens.qualifiedName(), tokens).ifPresent(objects::add);
            }
        } while (tokens.accept(","));
        return functions ? Owned.Kind.FUNCTION : Owned.Kind.TABLE;
    }

    /** The same word can be a table's name. */
    private static boolean acceptKind(DdlCursor tokens, String kind) {
        return !tokens.atAny(kind + " to", kind + " from", kind + " ,", kind + " .") && tokens.accept(kind);
    }

    private Action action(DdlCursor tokens, boolean grants, boolean onlyOption) {
        tokens.expect(grants ? "to" : "from");
        List<DraftRole> grantees = drafts.roles.readList(tokens);
        boolean option = grants ? tokens.accept("with grant option") : onlyOption;
        // It can only be the current role.
        if (tokens.accept("granted by")) {
            tokens.next();
        }
        tokens.accept("cascade", "restrict");
        Unclear.requireEnd(tokens, grants ? "GRANT" : "REVOKE");
        return new Action(grants, grantees, option);
    }

    /** Reads up to and including ON. */
    private static List<Privilege> privileges(DdlCursor tokens) {
        List<Privilege> privileges = new ArrayList<>();
        do {
            String name = tokens.name();
            tokens.accept("privileges", "system");
            privileges.add(new Privilege(name, tokens.at("(") ? names(tokens.group()) : List.of()));
        } while (tokens.accept(","));
        tokens.expect("on");
        return privileges;
    }

    private static List<String> names(DdlCursor tokens) {
        List<String> names = new ArrayList<>();
        do {
            names.add(tokens.name());
        } while (tokens.accept(","));
        return names;
    }
}
