package io.rowcast.spring.internal.http;

import java.util.LinkedHashSet;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the events that were sent last, for readers that come back. Past a trail's limit its oldest events go, and past the
 * total the oldest of any trail. Thread-safe.
 */
final class Retention {

    /** The heap that an event takes beside its text. */
    private static final int OVERHEAD_BYTES = 256;

    private final long maxBytes;
    private final long maxBytesPerTrail;
    private final Set<Event> oldestFirst = new LinkedHashSet<>();
    private long bytes;

    Retention(long maxBytes, long maxBytesPerTrail) {
        this.maxBytes = maxBytes;
        this.maxBytesPerTrail = Math.min(maxBytes, maxBytesPerTrail);
    }

    /** The events of one incarnation, indexed from 0. */
    final class Trail {
        private final TreeMap<Long, Event> events = new TreeMap<>();
        private long trailBytes;
        private long end;

        /** The id of the event before the first that is kept. */
        private String floor;

        /** The start's id is what a reader has seen before the first event. */
        Trail(String startId) {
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
                trailBytes += event.size();
                bytes += event.size();
                while (trailBytes > maxBytesPerTrail) {
                    dropOldest();
                }
                while (bytes > maxBytes) {
                    oldestFirst.iterator().next().trail.dropOldest();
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

        /** The same for its id. */
        @Nullable
        String idAt(long index) {
            synchronized (Retention.this) {
                Event event = events.get(index);
                return event == null ? null : event.id;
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
            trailBytes -= event.size();
            bytes -= event.size();
            floor = event.id;
        }
    }

    /** Not a record, since it is hashed by identity. */
    private static final class Event {
        private final Trail trail;
        private final String id;
        private final byte[] text;

        Event(Trail trail, String id, byte[] text) {
            this.trail = trail;
            this.id = id;
            this.text = text;
        }

        long size() {
            return (long) text.length + OVERHEAD_BYTES;
        }
    }
}
