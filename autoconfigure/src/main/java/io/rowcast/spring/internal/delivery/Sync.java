package io.rowcast.spring.internal.delivery;

import static io.rowcast.internal.bridge.Bridge.BRIDGE;

import io.rowcast.engine.Fence;
import io.rowcast.spring.internal.read.Questions;
import io.rowcast.spring.internal.read.SharedCall;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;

/** Follows what has been committed through capture, reads and lanes. Thread-safe. */
@SuppressWarnings("CollectionUndefinedEquality") // A future is found by its identity.
final class Sync {

    private final Turns turns;
    private final Lanes lanes;
    private final Intake intake;
    private final Questions questions;
    private final SharedCall<Boolean> nudges;
    private final Heartbeats heartbeats;
    private final Set<Future<?>> waitingForReads = ConcurrentHashMap.newKeySet();

    Sync(
            Turns turns,
            Lanes lanes,
            Intake intake,
            Questions questions,
            SharedCall<Boolean> nudges,
            Heartbeats heartbeats) {
        this.turns = turns;
        this.lanes = lanes;
        this.intake = intake;
        this.questions = questions;
        this.nudges = nudges;
        this.heartbeats = heartbeats;
    }

    void await(SyncWait wait) throws InterruptedException {
        lanes.requireCapture();
        long beat = wait.until(heartbeats.next(), () -> "the database has not answered");
        do {
            awaitCapture(wait);
        } while (!heartbeats.hasTakenEffect(beat));
        List<Mark> marks = marksAfterReads(wait);
        awaitLanes(marks, wait);
        // What a suspended lane missed comes with its reset, which follows its last entry.
        List<PushedLane> behind =
                marks.stream().filter(Mark::suspended).map(Mark::lane).toList();
        if (!behind.isEmpty()) {
            awaitLanes(
                    marksAfterReads(wait).stream()
                            .filter(mark -> behind.contains(mark.lane()))
                            .toList(),
                    wait);
        }
        DurableSide durable = lanes.durable();
        if (durable != null) {
            durable.awaitDelivered(wait);
        }
        lanes.requireCapture();
    }

    void stop() {
        waitingForReads.forEach(waiting -> waiting.cancel(false));
    }

    void awaitCapture(SyncWait wait) {
        Fence fence = wait.until(questions.nextFence(), () -> "the database has not answered");
        CompletableFuture<Boolean> passed = intake.passing(fence);
        try {
            lanes.requireCapture();
            wait.until(nudges.next(), () -> "the database has not answered");
            wait.until(
                    passed,
                    () -> "capture is at " + lanes.position() + ", short of " + fence.position()
                            + (lanes.waitsForStore() ? ", and waits for the store" : ""));
        } finally {
            intake.forget(passed);
        }
    }

    private List<Mark> marksAfterReads(SyncWait wait) {
        CompletableFuture<Boolean> read = new CompletableFuture<>();
        waitingForReads.add(read);
        try {
            turns.run(engine -> {
                lanes.requireCapture();
                BRIDGE.afterWantedReads(engine, () -> read.complete(true));
            });
            wait.until(read, () -> "a snapshot or re-read has not finished");
        } finally {
            waitingForReads.remove(read);
        }
        return turns.call(engine -> lanes.all().stream()
                .filter(PushedLane.class::isInstance)
                .map(lane -> new Mark((PushedLane) lane, lane.added(), lane.isSuspended()))
                .toList());
    }

    private static void awaitLanes(List<Mark> marks, SyncWait wait) throws InterruptedException {
        for (Mark mark : marks) {
            if (!mark.lane().awaitFinished(mark.entries(), wait.deadline())) {
                throw wait.unhandled(mark.lane().id(), mark.lane().failure());
            }
        }
    }

    private record Mark(PushedLane lane, long entries, boolean suspended) {}
}
