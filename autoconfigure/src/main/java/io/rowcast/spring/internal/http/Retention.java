package io.rowcast.spring.internal.http;

import java.util.LinkedHashSet;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the events that were sent last, for readers that come back. Past a log's limit its oldest events go, and past the
 * total the oldest of any log. Thread-safe.
 */
final class Retention {

    /** The heap that an event takes beside its text. */
    private static final int OVERHEAD_BYTES = 256;

    private final long maxBytes;
    private final long maxBytesPerLog;
    private final Set<Event> oldestFirst = new LinkedHashSet<>();
    private long bytes;

    Retention(long maxBytes, long maxBytesPerLog) {
        this.maxBytes = maxBytes;
        this.maxBytesPerLog = Math.min(maxBytes, maxBytesPerLog);
    }

    /** The events of one incarnation, indexed from 0. */
    final class Log {
        private final TreeMap<Long, Event> events = new TreeMap<>();
        private long logBytes;
        private long end;

        /** The id of the event before the first that is kept. */
        private String floor;

        /** The start's id is what a reader has seen before the first event. */
        Log(String startId) {
            this.floor = startId;
        }

        /** The index of the next event to be added. */
        long end() {
            synchronized (Retention.this) {
                return end;
            }
        }

        void add(String id, byte[] text) {
            synchronized (Retention.this) {
                Event event = new Event(this, id, text);
                events.put(end++, event);
                oldestFirst.add(event);
                logBytes += event.size();
                bytes += event.size();
                while (logBytes > maxBytesPerLog) {
                    dropOldest();
                }
                while (bytes > maxBytes) {
                    oldestFirst.iterator().next().log.dropOldest();
                }
            }
        }

        /** Null if it is no longer kept. */
        byte @Nullable [] get(long index) {
            synchronized (Retention.this) {
                Event event = events.get(index);
                return event == null ? null : event.text;
            }
        }

        /** Where to go on after that event. Empty unless all that followed it is kept. */
        OptionalLong indexAfter(String id) {
            synchronized (Retention.this) {
                if (floor.equals(id)) {
                    return OptionalLong.of(end - events.size());
                }
                for (Map.Entry<Long, Event> kept : events.descendingMap().entrySet()) {
                    if (kept.getValue().id.equals(id)) {
                        return OptionalLong.of(kept.getKey() + 1);
                    }
                }
                return OptionalLong.empty();
            }
        }

        void clear() {
            synchronized (Retention.this) {
                while (!events.isEmpty()) {
                    dropOldest();
                }
            }
        }

        private void dropOldest() {
            Event event = events.pollFirstEntry().getValue();
            oldestFirst.remove(event);
            logBytes -= event.size();
            bytes -= event.size();
            floor = event.id;
        }
    }

    /** Not a record, since it is hashed by identity. */
    private static final class Event {
        private final Log log;
        private final String id;
        private final byte[] text;

        Event(Log log, String id, byte[] text) {
            this.log = log;
            this.id = id;
            this.text = text;
        }

        long size() {
            return (long) text.length + OVERHEAD_BYTES;
        }
    }
}
