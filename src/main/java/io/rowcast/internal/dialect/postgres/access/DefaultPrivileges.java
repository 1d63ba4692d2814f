package io.rowcast.internal.dialect.postgres.access;

import io.rowcast.internal.dialect.postgres.catalog.DdlCursor;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The grants with which a role's new objects begin. */
final class DefaultPrivileges {

    private final DraftRoles roles;
    private final Map<Scope, Acl> defaults = new HashMap<>();

    /** Without a schema it replaces the built-in default. With one, it adds to that. */
    private record Scope(
            DraftRole creator, Owned.Kind kind, @Nullable Owned schema) {}

    DefaultPrivileges(DraftRoles roles) {
        this.roles = roles;
    }

    /** The list that ALTER DEFAULT PRIVILEGES changes. */
    Acl of(DraftRole creator, Owned.Kind kind, @Nullable Owned schema) {
        return defaults.computeIfAbsent(
                new Scope(creator, kind, schema), scope -> schema == null ? builtIn(creator, kind) : new Acl());
    }

    void applyTo(Owned created, Owned.Kind kind, @Nullable Owned schema, DdlCursor source) {
        for (Scope scope : created.owner.equals(roles.runner) ? defaults.keySet() : Set.<Scope>of()) {
            boolean mayBeRunner = !scope.creator().equals(roles.runner) && !scope.creator().known;
            if (mayBeRunner
                    && scope.kind() == kind
                    && (scope.schema() == null || scope.schema().equals(schema))) {
                throw source.error("cannot tell whether the default privileges of " + scope.creator().name
                        + " apply here. Say with SET ROLE who runs the script");
            }
        }
        created.acl.addAll(defaults.getOrDefault(new Scope(created.owner, kind, null), builtIn(created.owner, kind)));
        if (schema != null) {
            created.acl.addAll(defaults.getOrDefault(new Scope(created.owner, kind, schema), new Acl()));
        }
    }

    private Acl builtIn(DraftRole owner, Owned.Kind kind) {
        Acl acl = new Acl();
        acl.grant(owner, owner, false);
        if (kind == Owned.Kind.FUNCTION) {
            acl.grant(roles.named(Role.PUBLIC), owner, false);
        }
        return acl;
    }
}
