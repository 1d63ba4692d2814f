package io.rowcast.internal.fold;

import org.jspecify.annotations.Nullable;

/** Scratch space: the rows of a small transaction, each with its group. */
final class Touches {

    Group[] groups = {};

    @Nullable
    Object[][] inputs = {};

    int[] signs = {};

    /** Whether the row is its group's first and, if so, the group's row in the result until then. */
    boolean[] firsts = {};

    @Nullable
    Object[] @Nullable [] rowsBefore = {};

    int count;

    void begin(int most) {
        count = 0;
        if (most > groups.length) {
            groups = new Group[most];
            inputs = new Object[most][];
            signs = new int[most];
            firsts = new boolean[most];
            rowsBefore = new Object[most][];
        }
    }

    void add(Group group, @Nullable Object[] input, int sign) {
        group.changes++;
        groups[count] = group;
        inputs[count] = input;
        signs[count++] = sign;
    }

    /** Leaves the groups as they were. */
    void abandon() {
        for (int i = 0; i < count; i++) {
            groups[i].changes = 0;
        }
        count = 0;
    }
}
