package io.rowcast.engine;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * For each result with one subscriber who takes every kind of change, that subscriber and its sequence, by slot. This is
 * the usual case, and publishing it from two dense arrays touches no object: each would be a cache miss.
 */
final class SoleSubscribers {

    private @Nullable Subscriber[] subscribers = new Subscriber[16];

    /** Half the cache that longs would take. A subscriber who outgrows an int is published as any other is. */
    private int[] sequences = new int[16];

    @SuppressWarnings("UnusedVariable") // Only written, so that the compiler cannot drop the reads.
    private long touched;

    @Nullable
    Subscriber at(int slot) {
        return subscribers[slot];
    }

    /** Java has no prefetch. A tight loop of reads lets the cache misses of many slots overlap in the same way. */
    void prefetch(int[] slots, int from, int to) {
        long sum = 0;
        for (int i = from; i < to; i++) {
            sum += sequences[slots[i]] + (subscribers[slots[i]] == null ? 0 : 1);
        }
        touched = sum;
    }

    long nextSequence(int slot) {
        int sequence = ++sequences[slot];
        if (sequence == Integer.MAX_VALUE) {
            vacate(slot);
        }
        return sequence;
    }

    /** Call whenever a result's subscribers have changed. */
    void update(SharedResult result) {
        int slot = result.slot();
        if (slot >= subscribers.length) {
            subscribers = Arrays.copyOf(subscribers, slot + slot / 4);
            sequences = Arrays.copyOf(sequences, subscribers.length);
        }
        vacate(slot);
        Subscriber first = result.first;
        if (first != null && first.nextOfResult == null && first.kinds == Request.ALL_KINDS && first.isSteady()) {
            occupy(slot, first);
        }
    }

    /** The next sequence of any subscriber. */
    long nextSequence(Subscriber subscriber) {
        int slot = subscriber.result == null ? -1 : subscriber.result.slot();
        return slot >= 0 && subscribers[slot] == subscriber ? nextSequence(slot) : ++subscriber.sequence;
    }

    private void occupy(int slot, Subscriber subscriber) {
        if (subscriber.sequence < Integer.MAX_VALUE) {
            subscribers[slot] = subscriber;
            sequences[slot] = (int) subscriber.sequence;
        }
    }

    private void vacate(int slot) {
        Subscriber former = subscribers[slot];
        if (former != null) {
            former.sequence = sequences[slot];
            subscribers[slot] = null;
        }
    }
}
