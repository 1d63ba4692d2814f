package io.rowcast.internal.totals;

import io.rowcast.internal.error.ErrorCode;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Room for numbered groups: a run of words for each, in one array, and objects for what outgrows words. A superclass rather
 * than a field, which would cost a cache miss for each result that a row reaches.
 */
abstract class GroupSlots {

    private static final long[] NO_WORDS = {};
    private static final int MAX_LENGTH = Integer.MAX_VALUE - 8;
    private static final int NONE = -1;

    final int stride;
    long[] words = NO_WORDS;

    private final int objectStride;
    private @Nullable Sums @Nullable [] objects;
    private long extraBytes;
    private int opened;

    /** The first word of a released group holds the one released before it. */
    private int lastReleased = NONE;

    GroupSlots(int stride, int objectStride) {
        this.stride = stride;
        this.objectStride = objectStride;
    }

    /** The number of a new group, without rows. */
    public final int open() {
        int group = lastReleased;
        if (group != NONE) {
            lastReleased = (int) words[group * stride];
            words[group * stride] = 0;
            return group;
        }
        if (opened * stride == words.length) {
            grow();
        }
        return opened++;
    }

    /** The group's number may be given out again. */
    public final void release(int group) {
        clear(group);
        words[group * stride] = lastReleased;
        lastReleased = group;
    }

    /** Takes all rows out of a group. */
    public final void clear(int group) {
        Arrays.fill(words, group * stride, (group + 1) * stride, 0);
        if (objects != null) {
            extraBytes -= extraBytes(group);
            Arrays.fill(objects, group * objectStride, (group + 1) * objectStride, null);
        }
    }

    /** About how much heap all groups take beyond {@link TotalsLayout#bytesPerGroup}, which depends on their values. */
    public final long extraBytes() {
        return extraBytes;
    }

    /** One group's share of {@link #extraBytes()}. */
    public final long extraBytes(int group) {
        long bytes = 0;
        for (int slot = 0; extraBytes != 0 && slot < objectStride; slot++) {
            bytes += countedBytes(object(group, slot));
        }
        return bytes;
    }

    final boolean hasObjects(int group) {
        for (int slot = 0; objects != null && slot < objectStride; slot++) {
            if (object(group, slot) != null) {
                return true;
            }
        }
        return false;
    }

    final @Nullable Sums object(int group, int slot) {
        return objects == null ? null : objects[group * objectStride + slot];
    }

    /** @param squared whether the layout allows for an object here */
    final void setObject(int group, int slot, @Nullable Sums object, boolean squared) {
        if (objects == null) {
            if (object == null) {
                return;
            }
            objects = new Sums[words.length / stride * objectStride];
        }
        extraBytes -= countedBytes(objects[group * objectStride + slot]);
        objects[group * objectStride + slot] = object;
        if (object != null) {
            object.countedBytes = Math.max(0, object.bytes() - (squared ? Sums.USUAL_BYTES : 0));
            extraBytes += object.countedBytes;
        }
    }

    private static long countedBytes(@Nullable Sums object) {
        return object == null ? 0 : object.countedBytes;
    }

    private void grow() {
        int groups = (int) Math.min(opened + opened / 2 + 1L, MAX_LENGTH / stride);
        if (groups == opened) {
            throw ErrorCode.LIMIT_EXCEEDED.exception(
                    "the totals of one query take more than 16 GB, which is the limit");
        }
        words = Arrays.copyOf(words, groups * stride);
        if (objects != null) {
            objects = Arrays.copyOf(objects, groups * objectStride);
        }
    }
}
