package io.rowcast.engine;

import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.stage.EffectSink;
import org.jspecify.annotations.Nullable;

/** A subscriber that decides, for each transaction, what becomes of its result's effects. */
abstract class Follower extends Subscriber {
    Follower(Request request, @Nullable SharedResult result, @Nullable Session session, long serial) {
        super(request, result, session, serial);
    }

    /** Where the effects of the transaction that is being published go. There is at least one. */
    abstract EffectSink follow(Publisher publisher, ResultShape shape);
}
