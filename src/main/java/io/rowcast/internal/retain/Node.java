package io.rowcast.internal.retain;

import io.rowcast.internal.vm.Doubt;
import it.unimi.dsi.fastutil.objects.ObjectLinkedOpenHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** One operator of a {@link Dataflow}, with its state. A row for which it fails is counted, and left out of its output. */
public abstract class Node {
    final Form form;
    final List<Node> inputs;
    final int depth;
    private final Set<Node> consumers = new ObjectLinkedOpenHashSet<>(1);

    /** A copy, which a round reaches with fewer cache misses. */
    private Node @Nullable [] listed;

    final Round round = new Round();

    /** The bytes of its own state. */
    long held;
    /** Bytes that count against a quota but are not its own: rows that it shares, or computes whenever it is asked. */
    long charged;

    long failingRows;
    long incompleteRows;

    @Nullable
    Doubt failure;

    // These are the dataflow's.
    @Nullable
    Object identity;

    long limit;
    long counted;
    boolean scheduled;
    /** Whether it, or an input, has stopped in the middle of a round. */
    boolean broken;

    Node(Form form, List<Node> inputs) {
        this.form = form;
        this.inputs = inputs;
        this.depth = inputs.stream().mapToInt(input -> input.depth + 1).max().orElse(0);
    }

    /** Takes the rows that its inputs have when it is made. */
    abstract void fill();

    /** Takes the round of its inputs, and adds to its own. */
    abstract void advance();

    /** The rows that it has now. */
    abstract void forEachRow(Consumer<@Nullable Object[]> rows);

    void endRound() {
        round.clear();
    }

    final Node[] consumers() {
        if (listed == null) {
            listed = consumers.toArray(Node[]::new);
        }
        return listed;
    }

    final void addConsumer(Node consumer) {
        consumers.add(consumer);
        listed = null;
    }

    /** Returns whether it was the last. */
    final boolean removeConsumer(Node consumer) {
        listed = null;
        return consumers.remove(consumer) && consumers.isEmpty();
    }

    final Node input() {
        return inputs.get(0);
    }

    /** Hands over the rows that left its one input, with a sign of -1, and then those that entered. */
    final void forEachChange(ObjIntConsumer<@Nullable Object[]> action) {
        Round changes = input().round;
        for (int i = 0; i < changes.removed.size(); i++) {
            action.accept(changes.removed.get(i), -1);
        }
        for (int i = 0; i < changes.added.size(); i++) {
            action.accept(changes.added.get(i), 1);
        }
    }

    /** A sign of 0 is for a row that has been counted already. */
    final void count(Doubt doubt, int sign) {
        if (doubt instanceof Doubt.Missing) {
            incompleteRows += sign;
        } else {
            failingRows += sign;
            failure = sign > 0 ? doubt : failure;
        }
    }

    /** Counts a row if one of its computed cells has failed, and returns whether one has. */
    final boolean fails(@Nullable Object[] cells, int sign) {
        for (Object cell : cells) {
            if (cell instanceof Doubt doubt) {
                count(doubt, sign);
                return true;
            }
        }
        return false;
    }

    /** Stops work that no subscription has room for, before it takes the heap or the engine's time. */
    final void requireRoom() {
        if (held + charged > limit) {
            throw new Overflow();
        }
    }

    /** Never leaves the dataflow. */
    static final class Overflow extends RuntimeException {
        private static final long serialVersionUID = 1;

        Overflow() {
            super(null, null, false, false);
        }
    }
}
