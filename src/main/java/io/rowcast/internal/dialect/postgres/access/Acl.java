package io.rowcast.internal.dialect.postgres.access;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Who has the one privilege on an object that matters for reading, and from whom. */
final class Acl {

    private final Set<Entry> entries = new HashSet<>();

    private record Entry(DraftRole grantee, DraftRole grantor, boolean grantable) {}

    void grant(DraftRole grantee, DraftRole grantor, boolean grantable) {
        entries.add(new Entry(grantee, grantor, false));
        if (grantable) {
            entries.add(new Entry(grantee, grantor, true));
        }
    }

    /** Takes back what one grantor gave, and what the grantee passed on, unless it may still grant. */
    void revoke(DraftRole grantee, DraftRole grantor, boolean onlyOption, DraftRole owner) {
        boolean couldGrant = entries.remove(new Entry(grantee, grantor, true));
        if (!onlyOption) {
            entries.remove(new Entry(grantee, grantor, false));
        }
        if (couldGrant && grantee.held().stream().noneMatch(role -> role.equals(owner) || mayGrant(role))) {
            entries.stream()
                    .filter(entry -> entry.grantor().equals(grantee))
                    .toList()
                    .forEach(entry -> revoke(entry.grantee(), grantee, false, owner));
        }
    }

    boolean mayGrant(DraftRole role) {
        return entries.stream().anyMatch(entry -> entry.grantee().equals(role) && entry.grantable());
    }

    void addAll(Acl other) {
        entries.addAll(other.entries);
    }

    /** A new owner takes the place of the old, as grantee and as grantor. */
    void replace(DraftRole from, DraftRole to) {
        UnaryOperator<DraftRole> swap = role -> role.equals(from) ? to : role;
        List<Entry> before = List.copyOf(entries);
        entries.clear();
        before.forEach(entry ->
                entries.add(new Entry(swap.apply(entry.grantee()), swap.apply(entry.grantor()), entry.grantable())));
    }

    Set<String> grantees() {
        return DraftRole.names(entries.stream().map(Entry::grantee).toList());
    }
}
