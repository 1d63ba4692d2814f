package io.rowcast.internal.dialect.postgres.access;

import io.rowcast.internal.dialect.postgres.catalog.DdlCursor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Follows the statements about roles, and knows which one is current. Each reads from after its keywords. */
final class DraftRoles {

    /** Whoever runs the script. It is taken for a superuser, and no caller can be it. */
    final DraftRole runner = new DraftRole("pg_script_runner");

    private final Map<String, DraftRole> roles = new HashMap<>();
    private final boolean inheritsByGrant;
    private DraftRole session = runner;
    private DraftRole current = runner;

    DraftRoles(int majorVersion) {
        inheritsByGrant = majorVersion >= Role.INHERITS_BY_GRANT;
        runner.superuser = true;
    }

    DraftRole current() {
        return current;
    }

    DraftRole named(String name) {
        return roles.computeIfAbsent(name, DraftRole::new);
    }

    /** Reads a role or PUBLIC. */
    DraftRole read(DdlCursor tokens) {
        if (tokens.accept("current_user", "current_role")) {
            return current;
        }
        return tokens.accept("session_user") ? session : named(tokens.name());
    }

    List<DraftRole> readList(DdlCursor tokens) {
        List<DraftRole> list = new ArrayList<>();
        do {
            tokens.accept("group");
            list.add(read(tokens));
        } while (tokens.accept(","));
        return list;
    }

    /** Follows SET ROLE or SET SESSION AUTHORIZATION. */
    void become(DdlCursor tokens, boolean ofSession) {
        tokens.accept("to", "=");
        DraftRole role = ofSession ? runner : session;
        if (!tokens.atEnd() && !tokens.accept("default")) {
            String name = tokens.next().text();
            role = name.equals("none") ? role : named(name);
        }
        Unclear.requireEnd(tokens, "SET");
        current = role;
        session = ofSession ? role : session;
    }

    void create(DdlCursor tokens, boolean unlessPresent) {
        DraftRole role = named(tokens.name());
        if (role.name.equals(Role.PUBLIC) || isPredefined(role)) {
            throw tokens.error("the role name " + role.name + " is reserved");
        }
        if (role.known && !unlessPresent) {
            throw tokens.error("role " + role.name + " is defined twice");
        }
        if (!role.known) {
            role.known = true;
            readOptions(role, tokens);
        }
    }

    /** A role's own settings apply when it logs in, which a caller never does. */
    void alter(DdlCursor tokens) {
        DraftRole role = read(tokens);
        if (tokens.accept("rename to")) {
            roles.remove(role.name);
            role.name = tokens.name();
            roles.put(role.name, role);
        } else if (tokens.accept("add user")) {
            readList(tokens).forEach(member -> grant(role, member, null, current, tokens));
        } else if (tokens.accept("drop user")) {
            readList(tokens).forEach(member -> revoke(role, member, false, current, tokens));
        } else if (!tokens.atAny("set", "reset", "in database")) {
            readOptions(role, tokens);
        }
    }

    void drop(DdlCursor tokens) {
        tokens.accept("if exists");
        for (DraftRole role : readList(tokens)) {
            roles.remove(role.name);
            roles.values().forEach(member -> member.memberships.remove(role));
        }
    }

    void grantMembership(DdlCursor tokens) {
        List<DraftRole> granted = readList(tokens);
        tokens.expect("to");
        List<DraftRole> members = readList(tokens);
        Boolean inherited = null;
        for (boolean more = tokens.accept("with"); more; more = tokens.accept(",")) {
            boolean inherit = tokens.at("inherit");
            if (!tokens.accept("admin", "inherit", "set")) {
                throw tokens.expected("ADMIN, INHERIT or SET");
            }
            boolean value = tokens.accept("option", "true");
            if (!value) {
                tokens.expect("false");
            }
            inherited = inherit ? Boolean.valueOf(value) : inherited;
        }
        DraftRole grantor = tokens.accept("granted by") ? read(tokens) : current;
        Unclear.requireEnd(tokens, "GRANT");
        for (DraftRole role : granted) {
            for (DraftRole member : members) {
                grant(role, member, inherited, grantor, tokens);
            }
        }
    }

    void revokeMembership(DdlCursor tokens) {
        boolean otherOption = tokens.accept("admin option for", "set option for");
        boolean onlyInheritance = tokens.accept("inherit option for");
        List<DraftRole> revoked = readList(tokens);
        tokens.expect("from");
        List<DraftRole> members = readList(tokens);
        DraftRole grantor = tokens.accept("granted by") ? read(tokens) : current;
        if (tokens.accept("cascade") && roles.values().stream().anyMatch(this::hasDelegatedMembership)) {
            throw Unclear.effectOf("revoking a role with CASCADE", tokens);
        }
        tokens.accept("restrict");
        Unclear.requireEnd(tokens, "REVOKE");
        for (DraftRole role : otherOption ? List.<DraftRole>of() : revoked) {
            members.forEach(member -> revoke(role, member, onlyInheritance, grantor, tokens));
        }
    }

    Map<String, Role> build() {
        Map<String, Role> built = new HashMap<>(Map.of(runner.name, runner.build()));
        roles.values().stream().filter(role -> role.known).forEach(role -> built.put(role.name, role.build()));
        return built;
    }

    /** Memberships come last, since the attributes decide whether they are inherited. */
    private void readOptions(DraftRole role, DdlCursor tokens) {
        List<DraftRole> groups = new ArrayList<>();
        List<DraftRole> members = new ArrayList<>();
        tokens.accept("with");
        while (!tokens.atEnd()) {
            if (tokens.atAny("superuser", "nosuperuser")) {
                role.superuser = tokens.next().is("superuser");
            } else if (tokens.atAny("bypassrls", "nobypassrls")) {
                role.bypassesRowSecurity = tokens.next().is("bypassrls");
            } else if (tokens.atAny("inherit", "noinherit")) {
                role.inherits = tokens.next().is("inherit");
            } else if (tokens.accept("in role", "in group")) {
                groups.addAll(readList(tokens));
            } else if (tokens.accept("role", "user", "admin")) {
                members.addAll(readList(tokens));
            } else if (tokens.accept(
                    "password",
                    "encrypted password",
                    "valid until",
                    "sysid",
                    "connection limit -",
                    "connection limit")) {
                tokens.next();
            } else if (!tokens.accept("login", "createdb", "createrole", "replication")
                    && !tokens.accept("nologin", "nocreatedb", "nocreaterole", "noreplication")) {
                throw Unclear.effectOf("an option of role " + role.name, tokens);
            }
        }
        groups.forEach(group -> grant(group, role, null, current, tokens));
        members.forEach(member -> grant(role, member, null, current, tokens));
    }

    private void grant(DraftRole role, DraftRole member, @Nullable Boolean option, DraftRole by, DdlCursor source) {
        // Its own memberships could bring restrictive policies with them.
        if (member.known && !role.known && !isPredefined(role)) {
            throw source.error("no earlier statement creates role " + role.name);
        }
        if (!inheritsByGrant && option == null) {
            member.memberships.putIfAbsent(role, new DraftRole.Membership(null, null));
            return;
        }
        DraftRole grantor = recorded(by);
        DraftRole.Membership present = membership(role, member, grantor, source);
        if (present == null || option != null) {
            member.memberships.put(
                    role, new DraftRole.Membership(Objects.requireNonNullElse(option, member.inherits), grantor));
        }
    }

    private void revoke(DraftRole role, DraftRole member, boolean onlyInheritance, DraftRole by, DdlCursor source) {
        if (membership(role, member, recorded(by), source) != null && onlyInheritance) {
            member.memberships.put(role, new DraftRole.Membership(false, recorded(by)));
        } else {
            member.memberships.remove(role);
        }
    }

    private DraftRole.@Nullable Membership membership(
            DraftRole role, DraftRole member, DraftRole grantor, DdlCursor source) {
        DraftRole.Membership present = member.memberships.get(role);
        if (present != null && present.grantor() != null && !grantor.equals(present.grantor())) {
            throw Unclear.effectOf("a second grantor of role " + role.name + " to " + member.name, source);
        }
        return present;
    }

    /** All superusers grant as one. */
    private DraftRole recorded(DraftRole grantor) {
        return grantor.superuser ? runner : grantor;
    }

    private boolean hasDelegatedMembership(DraftRole member) {
        return member.memberships.values().stream()
                .anyMatch(membership -> membership.grantor() != null && !runner.equals(membership.grantor()));
    }

    private static boolean isPredefined(DraftRole role) {
        return role.name.startsWith("pg_");
    }
}
