package io.rowcast.engine;

import io.rowcast.Change;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.result.RowKey;
import io.rowcast.internal.stage.Effect;
import io.rowcast.internal.stage.EffectSink;
import io.rowcast.internal.stage.Net;
import io.rowcast.internal.stage.ReadOrigin;
import io.rowcast.internal.vm.Doubt;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The subscribers who follow one retained result. While a row fails or lacks a cell, a join, a group or a rank may be wrong,
 * so their changes are withheld. Plain rows go on.
 */
final class RetainedAudience {
    private static final ReadOrigin TRUNCATION = new ReadOrigin("t", Change.Cause.TRUNCATE, Change.Cause.TRUNCATE);

    final Withheld withheld;

    /** Whether the transaction at hand has truncated one of its tables. */
    boolean truncated;

    private final RetainedResult result;
    private final Set<ReadingSubscriber> following = new LinkedHashSet<>();
    /** Those who began without a snapshot while rows lacked a cell, each with the test for those rows. */
    private Map<ReadingSubscriber, Predicate<RowKey>> spared = Map.of();
    /** A copy, since a listener may end subscriptions. */
    private @Nullable List<ReadingSubscriber> listed;
    /** Whether any of them may have been told of a failure. */
    private boolean failing;

    RetainedAudience(RetainedResult result, ResultShape shape) {
        this.result = result;
        this.withheld = new Withheld(shape);
    }

    void add(ReadingSubscriber member) {
        following.add(member);
        listed = null;
    }

    void remove(ReadingSubscriber member) {
        following.remove(member);
        if (!spared.isEmpty()) {
            spared.remove(member);
        }
        listed = null;
    }

    /** Keeps rows from a member that were written before it began, and enter the result only once they are read. */
    void spare(ReadingSubscriber member, Predicate<RowKey> earlier) {
        spared = spared.isEmpty() ? new LinkedHashMap<>() : spared;
        spared.put(member, earlier);
    }

    List<ReadingSubscriber> members() {
        if (listed == null) {
            listed = List.copyOf(following);
        }
        return listed;
    }

    void deliver(Net net, Publisher publisher, @Nullable ReadOrigin origin) {
        if (net.size() > publisher.batchSize()
                || !result.isRunning()
                || mustWithhold()
                || result.isOverQuota()
                || !spared.isEmpty()) {
            deliver(net.stream().iterator(), publisher, origin);
            return;
        }
        for (ReadingSubscriber member : members()) {
            Net wanted = net.only(member.kinds);
            if (wanted.size() > 0) {
                publisher.deliver(member, wanted, 0, true, truncated ? TRUNCATION : origin);
            }
        }
    }

    void deliver(Iterator<Effect> effects, Publisher publisher, @Nullable ReadOrigin origin) {
        if (result.isRunning() && mustWithhold()) {
            effects.forEachRemaining(withheld::add);
        } else {
            EffectSink sink = result.isRunning() ? sink(publisher, origin) : EffectSink.NONE;
            effects.forEachRemaining(sink::take);
            sink.end();
        }
    }

    /** Gives what was withheld if the result is exact again, and says whether it is. */
    void settle(Publisher publisher, @Nullable ReadOrigin origin) {
        if (!withheld.isEmpty() && !result.isInDoubt()) {
            withheld.release(sink(publisher, origin));
        }
        truncated = false;
        if (!spared.isEmpty() && !result.isIncomplete()) {
            spared = Map.of();
        }
        Doubt.Failure failure = result.failure();
        if (failure != null) {
            result.audienceOfFailure()
                    .forEach(member -> member.readFailed(
                            publisher, ErrorCode.EVALUATION_FAILED.name(), "for a row: " + failure.message()));
        } else if (failing && !result.isIncomplete()) {
            failing = false;
            members().forEach(member -> member.readSucceeded(publisher));
        }
    }

    void expectFailure() {
        failing = true;
    }

    private boolean mustWithhold() {
        return !result.isRowwise && (!withheld.isEmpty() || result.isInDoubt());
    }

    /** One that is about to stop gets nothing past its last valid position. */
    private EffectSink sink(Publisher publisher, @Nullable ReadOrigin origin) {
        List<ReadingSubscriber> members = result.isOverQuota()
                ? members().stream().filter(one -> one.options.rereadAllowed()).toList()
                : members();
        if (origin == null || spared.isEmpty()) {
            return Batcher.forAll(publisher, result.shape(), members, truncated ? TRUNCATION : origin);
        }
        Map<EffectSink, Predicate<RowKey>> sinks = new LinkedHashMap<>();
        for (ReadingSubscriber member : members) {
            sinks.put(
                    new Batcher(publisher, result.shape(), List.of(member), origin),
                    spared.getOrDefault(member, key -> false));
        }
        return new EffectSink() {
            @Override
            public void take(Effect effect) {
                RowKey key = result.shape().keyOf(effect.cells());
                sinks.forEach((sink, earlier) -> {
                    if (!earlier.test(key)) {
                        sink.take(effect);
                    }
                });
            }

            @Override
            public void end() {
                sinks.keySet().forEach(EffectSink::end);
            }
        };
    }
}
