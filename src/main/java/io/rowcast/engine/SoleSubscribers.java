package io.rowcast.engine;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * For each result with one subscriber who takes every kind of change, that subscriber and its sequence, by slot. This is
 * the usual case, and publishing it from two dense arrays touches no object: each would be a cache miss.
 */
final class SoleSubscribers {

    private @Nullable Subscriber[] subscribers = new Subscriber[16];
    private long[] sequences = new long[16];

    @Nullable
    Subscriber at(int slot) {
        return subscribers[slot];
    }

    /** Reads a slot's entries, for no other purpose than to bring them into the cache. */
    long touch(int slot) {
        return sequences[slot] + (subscribers[slot] == null ? 0 : 1);
    }

    long nextSequence(int slot) {
        return ++sequences[slot];
    }

    /** Call whenever a result's subscribers have changed. */
    void update(SharedResult result) {
        int slot = result.slot();
        if (slot >= subscribers.length) {
            subscribers = Arrays.copyOf(subscribers, slot + slot / 4);
            sequences = Arrays.copyOf(sequences, subscribers.length);
        }
        Subscriber former = subscribers[slot];
        if (former != null) {
            former.sequence = sequences[slot];
            subscribers[slot] = null;
        }
        Subscriber first = result.first;
        if (first != null && first.nextOfResult == null && first.kinds == Request.ALL_KINDS) {
            subscribers[slot] = first;
            sequences[slot] = first.sequence;
        }
    }

    /** The next sequence of any subscriber. */
    long nextSequence(Subscriber subscriber) {
        int slot = subscriber.result.slot();
        return subscribers[slot] == subscriber ? nextSequence(slot) : ++subscriber.sequence;
    }
}
