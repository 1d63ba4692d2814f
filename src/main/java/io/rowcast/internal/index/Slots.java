package io.rowcast.internal.index;

import io.rowcast.internal.error.ErrorCode;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Numbers an engine's filters densely, so that postings and staged changes can name them with an {@code int}. */
public final class Slots<T extends Filter> {

    public static final int MAX_FILTERS = 1 << Postings.SLOT_BITS;

    private @Nullable Filter[] filters = new Filter[16];
    private final BitSet used = new BitSet();
    private int lowestFree;

    public void add(T filter) {
        int slot = used.nextClearBit(lowestFree);
        if (slot == MAX_FILTERS) {
            throw ErrorCode.LIMIT_EXCEEDED.exception("an engine holds at most " + MAX_FILTERS + " different queries");
        }
        if (slot == filters.length) {
            filters = Arrays.copyOf(filters, slot + slot / 2);
        }
        used.set(slot);
        lowestFree = slot + 1;
        filters[slot] = filter;
        filter.slot = slot;
    }

    public void remove(T filter) {
        used.clear(filter.slot);
        lowestFree = Math.min(lowestFree, filter.slot);
        filters[filter.slot] = null;
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // Only add() fills the array, and callers name slots that are in use.
    public T get(int slot) {
        return (T) filters[slot];
    }

    public Stream<T> stream() {
        return used.stream().mapToObj(this::get);
    }
}
