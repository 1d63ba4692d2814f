package io.rowcast.engine;

import io.rowcast.internal.error.ErrorCode;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds subscribers by id. A generated id holds the subscriber's place in an array, which costs a sixth of a map's entry,
 * and a generation, so that no id is ever given twice.
 */
final class SubscriberIds {

    private static final String PREFIX = "s";
    private static final Pattern GENERATED = Pattern.compile(PREFIX + "[1-9][0-9]{0,17}");
    private static final long PLACES = 100_000_000;

    private final Map<String, Subscriber> named = new HashMap<>();
    private final List<@Nullable Subscriber> generated = new ArrayList<>(Collections.singleton(null));
    private final IntArrayList freePlaces = new IntArrayList();
    private long generation;

    static String id(long serial) {
        return PREFIX + serial;
    }

    int size() {
        return named.size() + generated.size() - 1 - freePlaces.size();
    }

    @Nullable
    Subscriber find(String id) {
        Subscriber subscriber = named.get(id);
        if (subscriber != null || !GENERATED.matcher(id).matches()) {
            return subscriber;
        }
        long serial = Long.parseLong(id, PREFIX.length(), id.length(), 10);
        subscriber = place(serial) < generated.size() ? generated.get(place(serial)) : null;
        return subscriber != null && subscriber.serial == serial ? subscriber : null;
    }

    /** The serial for the next subscriber that is added. */
    long nextSerial() {
        int place = freePlaces.isEmpty() ? generated.size() : freePlaces.topInt();
        if (place == PLACES) {
            throw ErrorCode.LIMIT_EXCEEDED.exception("an engine holds fewer than " + PLACES + " subscriptions");
        }
        while (!named.isEmpty() && named.containsKey(id(generation * PLACES + place))) {
            generation++;
        }
        return generation * PLACES + place;
    }

    void add(Subscriber subscriber) {
        if (subscriber.name != null) {
            named.put(subscriber.name, subscriber);
        } else if (freePlaces.isEmpty()) {
            generated.add(subscriber);
        } else {
            generated.set(freePlaces.popInt(), subscriber);
        }
    }

    void remove(Subscriber subscriber) {
        if (subscriber.name != null) {
            named.remove(subscriber.name);
        } else {
            generated.set(place(subscriber.serial), null);
            freePlaces.push(place(subscriber.serial));
            // An older one's place has had no id of this generation. Counting each would use up the digits in months.
            if (subscriber.serial / PLACES == generation) {
                generation++;
            }
        }
    }

    private static int place(long serial) {
        return (int) (serial % PLACES);
    }
}
