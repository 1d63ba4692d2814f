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
    private @Nullable Object @Nullable [] objects;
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
            Arrays.fill(objects, group * objectStride, (group + 1) * objectStride, null);
        }
    }

    final @Nullable Object object(int group, int slot) {
        return objects == null ? null : objects[group * objectStride + slot];
    }

    final void setObject(int group, int slot, @Nullable Object object) {
        if (objects == null) {
            if (object == null) {
                return;
            }
            objects = new Object[words.length / stride * objectStride];
        }
        objects[group * objectStride + slot] = object;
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
