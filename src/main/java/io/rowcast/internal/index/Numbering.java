package io.rowcast.internal.index;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Gives each distinct value a small number for as long as something holds it. Number 0 is never given. */
final class Numbering<T> {

    private final Map<T, Entry> entries = new HashMap<>();
    private final BitSet used = new BitSet();

    /** The value's number, with one more holder. */
    int acquire(T value) {
        Entry entry = entries.get(value);
        if (entry == null) {
            entry = new Entry(used.nextClearBit(1));
            used.set(entry.number);
            entries.put(value, entry);
        }
        entry.holders++;
        return entry.number;
    }

    /** The value's number, with one holder fewer. */
    int release(T value) {
        Entry entry = Objects.requireNonNull(entries.get(value));
        if (--entry.holders == 0) {
            entries.remove(value);
            used.clear(entry.number);
        }
        return entry.number;
    }

    boolean contains(T value) {
        return entries.containsKey(value);
    }

    boolean isUsed(int number) {
        return used.get(number);
    }

    int size() {
        return entries.size();
    }

    private static final class Entry {
        final int number;
        int holders;

        Entry(int number) {
            this.number = number;
        }
    }
}
