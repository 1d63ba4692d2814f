package io.rowcast.internal.index;

import io.rowcast.internal.vm.Doubt;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The slots of the filters that one row matches or leaves in doubt. Reused from row to row. */
public final class Hits {

    private static final int TAKEN = -1;

    int[] slots = new int[4 * Postings.LEAF_SIZE];
    int count;
    private @Nullable Map<Integer, Doubt> doubts;

    public int count() {
        return count;
    }

    /** The first {@link #count} are hits. */
    public int[] slots() {
        return slots;
    }

    public boolean hasDoubts() {
        return doubts != null;
    }

    /** Why the filter in this slot is only a possible match, if it is. */
    public @Nullable Doubt doubt(int slot) {
        return doubts == null ? null : doubts.get(slot);
    }

    public void clear() {
        count = 0;
        doubts = null;
    }

    /** Moves the slots that other hits have too to the front of these and out of the others. Returns their number. */
    public int takeShared(Hits other, SlotMap scratch) {
        scratch.reset(other.count);
        for (int i = 0; i < other.count; i++) {
            scratch.put(other.slots[i], i);
        }
        int shared = 0;
        for (int i = 0; i < count; i++) {
            int slot = slots[i];
            int there = scratch.get(slot);
            if (there != SlotMap.ABSENT) {
                other.slots[there] = TAKEN;
                slots[i] = slots[shared];
                slots[shared++] = slot;
            }
        }
        int kept = 0;
        for (int i = 0; i < other.count; i++) {
            int slot = other.slots[i];
            other.slots[kept] = slot;
            kept += slot == TAKEN ? 0 : 1;
        }
        other.count = kept;
        return shared;
    }

    void add(int slot) {
        reserve(1);
        slots[count++] = slot;
    }

    void addInDoubt(int slot, Doubt doubt) {
        if (doubts == null) {
            doubts = new HashMap<>();
        }
        doubts.put(slot, doubt);
        add(slot);
    }

    void reserve(int more) {
        if (count + more > slots.length) {
            slots = Arrays.copyOf(slots, 2 * slots.length);
        }
    }

    void removeRepeats(SlotMap seen) {
        seen.reset(count);
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int slot = slots[i];
            if (seen.put(slot, 0) == SlotMap.ABSENT) {
                slots[kept++] = slot;
            }
        }
        count = kept;
    }
}
