package io.rowcast.spring.internal.post;

import io.rowcast.spring.internal.store.Mailbox;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The other instances, as of one look.
 *
 * @param instances those that hold their claims
 */
public record Company(Set<Long> instances, Set<Address> addresses) {

    static final Company NONE = new Company(Set.of(), Set.of());

    static Company of(List<Mailbox.Presence> others) {
        Set<Address> addresses =
                others.stream().flatMap(row -> Address.allOf(row).stream()).collect(Collectors.toUnmodifiableSet());
        Set<Long> instances = others.stream().map(Mailbox.Presence::instance).collect(Collectors.toSet());
        addresses.stream()
                .filter(one -> one.duty() == Address.RESTARTING)
                .forEach(one -> instances.remove(one.instance()));
        return new Company(Set.copyOf(instances), addresses);
    }

    public boolean isEmpty() {
        return instances.isEmpty() && addresses.isEmpty();
    }

    /** False while an instance starts again, so that it cannot be asked. */
    public boolean isSettled() {
        return addresses.stream().noneMatch(one -> one.duty() == Address.RESTARTING);
    }

    public List<Address> applications() {
        return addresses.stream()
                .filter(one -> one.duty() == Address.APPLICATION)
                .toList();
    }

    /** The latest owner of each shard, or of all, by its duty. */
    public Map<Integer, Address> owners() {
        return addresses.stream()
                .filter(Address::ownsShards)
                .collect(Collectors.toMap(
                        Address::duty, one -> one, (one, other) -> one.rank() > other.rank() ? one : other));
    }
}
