package io.rowcast.spring.internal.kafka.cluster;

import java.nio.ByteBuffer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a reader of the topic goes on.
 *
 * @param history names the unbroken run of transactions that the position is in. It changes with a gap, and is their messages' key
 * @param epoch of the holder's start that sent the position. Earlier ones no longer count
 * @param offset no later transaction begins before this
 */
record Place(long history, long epoch, String position, long offset) {
    private static final Pattern IDENTITY = Pattern.compile("kafka/(-?\\d{1,19})/(\\d{1,19})/(\\d{1,19})");

    /** @param firstHistory for a shard that has not committed since the store was split */
    static Place of(String position, String identity, long firstHistory) {
        Matcher parts = IDENTITY.matcher(identity);
        return parts.matches()
                ? new Place(
                        Long.parseLong(parts.group(1)),
                        Long.parseLong(parts.group(2)),
                        position,
                        Long.parseLong(parts.group(3)))
                : new Place(firstHistory, 0, position, 0);
    }

    /** What a shard stores beside its position. */
    String identity() {
        return "kafka/" + history + "/" + epoch + "/" + offset;
    }

    byte[] key() {
        return ByteBuffer.allocate(Long.BYTES).putLong(history).array();
    }
}
