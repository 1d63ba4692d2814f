package io.rowcast.spring.internal.http;

import io.rowcast.spring.internal.post.Letter;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a session-bound subscription takes along to another instance.
 *
 * @param lastSeen the id of the event after which its reader goes on; null if that takes a RESET
 * @param events the text of those that follow it, by id and in order
 * @param positions of the transactions among them that the new feed may have too
 */
record Remains(
        long incarnation,
        long sequence,
        long acknowledged,
        String position,
        @Nullable String lastSeen,
        Map<String, byte[]> events,
        Set<String> positions) {

    static Remains read(Letter in) {
        Remains remains = new Remains(
                in.number(),
                in.number(),
                in.number(),
                in.text(),
                in.textOrNull(),
                new LinkedHashMap<>(),
                new HashSet<>());
        for (long left = in.number(); left > 0; left--) {
            remains.events.put(in.text(), in.bytes());
        }
        while (in.hasMore()) {
            remains.positions.add(in.text());
        }
        return remains;
    }

    Letter toLetter() {
        Letter out = new Letter()
                .put(incarnation)
                .put(sequence)
                .put(acknowledged)
                .put(position)
                .put(lastSeen);
        out.put(events.size());
        events.forEach((id, text) -> out.put(id).put(text));
        positions.forEach(out::put);
        return out;
    }
}
