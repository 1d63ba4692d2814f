package io.rowcast.internal.dialect.postgres.access;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A role while DDL is being read. Others refer to it by identity, so they follow a renaming. */
final class DraftRole {

    /** By the role of which it is a member. */
    final Map<DraftRole, Membership> memberships = new HashMap<>();

    String name;

    /** Whether the script tells its attributes and memberships. If not, it is only a name. */
    boolean known;

    boolean superuser;
    boolean bypassesRowSecurity;
    boolean inherits = true;

    /**
     * A role's grant to a member.
     *
     * @param inherited null if the member's own attribute decides, as it does before version 16
     * @param grantor null before version 16, where it does not matter
     */
    record Membership(@Nullable Boolean inherited, @Nullable DraftRole grantor) {}

    DraftRole(String name) {
        this.name = name;
    }

    /** The roles whose privileges it has directly. */
    Set<DraftRole> inherited() {
        Set<DraftRole> roles = new HashSet<>();
        memberships.forEach((role, membership) -> {
            if (Objects.requireNonNullElse(membership.inherited(), inherits)) {
                roles.add(role);
            }
        });
        return roles;
    }

    /** Itself, and then all whose privileges it has, the nearest first. */
    List<DraftRole> held() {
        List<DraftRole> held = new ArrayList<>(List.of(this));
        for (int i = 0; i < held.size(); i++) {
            held.get(i).inherited().stream()
                    .filter(role -> !held.contains(role))
                    .forEach(held::add);
        }
        return held;
    }

    Role build() {
        return new Role(superuser, bypassesRowSecurity, names(inherited()), names(memberships.keySet()));
    }

    static Set<String> names(Collection<DraftRole> roles) {
        return roles.stream().map(role -> role.name).collect(Collectors.toSet());
    }
}
