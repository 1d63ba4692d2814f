package io.rowcast.spring.internal.post;

import io.rowcast.spring.internal.store.Mailbox;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What waits to be sent. All news goes ahead of the letters that were added after it. Thread-safe. */
final class Outbox {

    /** The kinds of the parts of a message. */
    static final String MISSED = "MISSED";

    static final String REQUEST = "REQUEST";
    static final String ANSWER = "ANSWER";
    static final String REFUSAL = "REFUSAL";
    static final String RETURNED = "RETURNED";

    /** Past this, the others are told only that they have missed something. */
    private static final int MOST_NEWS = 100_000;

    private static final int MOST_BYTES = 64 << 20;
    private static final int MESSAGE_BYTES = 1 << 20;

    private final long sender;
    private final Map<News, Map<Long, Long>> news = new EnumMap<>(News.class);
    private final Map<Long, List<byte[]>> parts = new HashMap<>();
    private int newsCount;
    private long bytes;
    private long serial;

    Outbox(long sender) {
        this.sender = sender;
    }

    synchronized void add(News what, long key, long value) {
        if (newsCount <= MOST_NEWS) {
            Map<Long, Long> values = news.computeIfAbsent(what, first -> new HashMap<>());
            newsCount += values.containsKey(key) ? 0 : 1;
            values.merge(key, value, what::merge);
        }
    }

    /** False if too much waits already. */
    synchronized boolean add(long addressee, Letter part) {
        if (bytes >= MOST_BYTES) {
            return false;
        }
        bytes += part.size();
        parts.computeIfAbsent(addressee, first -> new ArrayList<>()).add(part.toBytes());
        return true;
    }

    /** Empties it. What is for an instance that has gone is dropped. */
    synchronized List<Mailbox.Message> take(Set<Long> addressees) {
        List<byte[]> bulletins = bulletins();
        List<Mailbox.Message> messages = new ArrayList<>();
        for (long addressee : addressees) {
            List<byte[]> all = new ArrayList<>(bulletins);
            all.addAll(parts.getOrDefault(addressee, List.of()));
            Letter message = new Letter();
            for (int i = 0; i < all.size(); i++) {
                message.put(all.get(i));
                if (message.size() >= MESSAGE_BYTES || i == all.size() - 1) {
                    messages.add(new Mailbox.Message(addressee, sender, ++serial, message.toBytes()));
                    message = new Letter();
                }
            }
        }
        news.clear();
        parts.clear();
        newsCount = 0;
        bytes = 0;
        return messages;
    }

    private List<byte[]> bulletins() {
        if (newsCount > MOST_NEWS) {
            return List.of(new Letter().put(MISSED).toBytes());
        }
        List<byte[]> bulletins = new ArrayList<>();
        news.forEach((what, values) -> {
            Letter bulletin = Letter.asking(what);
            values.forEach((key, value) -> bulletin.put(key).put(value));
            bulletins.add(bulletin.toBytes());
        });
        return bulletins;
    }
}
