package io.rowcast.spring.internal.post;

import io.rowcast.spring.internal.store.Mailbox;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One duty of one instance.
 *
 * @param duty the number of a shard that it owns, or one of the constants
 * @param rank of two instances with the same shard, the one with the higher rank has come later
 */
public record Address(long instance, int duty, long rank) {

    /** It owns every shard. */
    public static final int ALL_SHARDS = -1;

    /** It has the application's listeners and clients. */
    public static final int APPLICATION = -2;

    /** It has stopped, and will be back under another id. It holds no claim. */
    static final int RESTARTING = -3;

    static List<Address> allOf(Mailbox.Presence row) {
        return Stream.of(row.duties().split(",", -1))
                .filter(one -> !one.isEmpty())
                .map(one -> one.split(":", -1))
                .map(parts -> new Address(row.instance(), Integer.parseInt(parts[0]), Long.parseLong(parts[1])))
                .toList();
    }

    static String toDuties(Collection<Address> own) {
        return own.stream().map(one -> one.duty + ":" + one.rank).collect(Collectors.joining(","));
    }

    boolean ownsShards() {
        return duty >= ALL_SHARDS;
    }
}
