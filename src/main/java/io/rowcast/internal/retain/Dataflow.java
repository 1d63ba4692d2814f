package io.rowcast.internal.retain;

import io.rowcast.internal.queue.Allowance;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The operators of all of an engine's retained results. */
public final class Dataflow {
    private final Allowance heap;
    private final Map<Object, Node> shared = new HashMap<>();
    /** The nodes that take part in the round, by depth. */
    private final List<List<Node>> scheduled = new ArrayList<>();

    private int deepest = -1;
    private boolean hasBroken;

    /** Nodes and stores count what they hold there, even past its limit. */
    public Dataflow(Allowance heap) {
        this.heap = heap;
    }

    public Allowance heap() {
        return heap;
    }

    /**
     * Makes the nodes that a result needs and nobody has yet.
     *
     * @param scans gives each scan, which is live
     * @param limit the bytes past which work for it is given up, and the outlet is broken
     */
    public Outlet attach(
            Flow flow, Outlet.Selected selected, Function<ScanSpec, Scan> scans, long limit, Outlet.Watcher watcher) {
        Outlet outlet = new Outlet(nodeOf(flow, scans, limit), selected, watcher);
        open(outlet, limit);
        return outlet;
    }

    /** Drops the nodes that only this one needs. Scans belong to their stores. */
    public void detach(Node node) {
        shared.remove(node.identity);
        heap.giveBack(node.counted);
        node.counted = 0;
        for (Node input : node.inputs) {
            if (input.removeConsumer(node) && !(input instanceof Scan)) {
                detach(input);
            }
        }
    }

    /** Whether an outlet has broken in a round since the last call. */
    public boolean takeBroken() {
        boolean broken = hasBroken;
        hasBroken = false;
        return broken;
    }

    void schedule(Node node) {
        if (!node.scheduled) {
            node.scheduled = true;
            while (scheduled.size() <= node.depth) {
                scheduled.add(new ArrayList<>());
            }
            scheduled.get(node.depth).add(node);
            deepest = Math.max(deepest, node.depth);
        }
    }

    /** Takes the round of the scheduled scans to the outlets. */
    void propagate() {
        try {
            for (int depth = 0; depth <= deepest; depth++) {
                for (Node node : scheduled.get(depth)) {
                    run(node, false);
                    if (!(node instanceof Outlet)) {
                        scheduleConsumers(node);
                    }
                }
            }
        } finally {
            endRound();
        }
    }

    private void scheduleConsumers(Node node) {
        for (Node consumer : node.consumers()) {
            consumer.broken |= node.broken;
            schedule(consumer);
        }
    }

    private void endRound() {
        for (; deepest >= 0; deepest--) {
            for (Node node : scheduled.get(deepest)) {
                node.scheduled = false;
                node.endRound();
            }
            scheduled.get(deepest).clear();
        }
    }

    private Node nodeOf(Flow flow, Function<ScanSpec, Scan> scans, long limit) {
        if (!(flow instanceof Flow.Derived derived)) {
            return scans.apply((ScanSpec) flow);
        }
        List<Node> inputs = derived.inputs().stream()
                .map(input -> nodeOf(input, scans, limit))
                .toList();
        Object identity = List.of(derived.operation(), derived.form(), inputs);
        Node node = shared.get(identity);
        if (node == null) {
            node = derived.operation().create(derived.form(), inputs);
            node.identity = identity;
            shared.put(identity, node);
            open(node, limit);
        }
        node.limit = Math.max(node.limit, limit);
        return node;
    }

    private void open(Node node, long limit) {
        node.limit = limit;
        for (Node input : node.inputs) {
            input.addConsumer(node);
            node.broken |= input.broken;
        }
        run(node, true);
    }

    private void run(Node node, boolean isNew) {
        try {
            if (node.broken) {
                hasBroken = true;
                if (node instanceof Outlet outlet && !isNew) {
                    outlet.touch();
                }
            } else if (isNew) {
                node.fill();
            } else {
                node.advance();
            }
        } catch (Node.Overflow e) {
            node.broken = true;
            hasBroken = true;
        }
        if (node.held != node.counted) {
            heap.take(node.held - node.counted);
            node.counted = node.held;
        }
    }
}
