package io.rowcast.engine;

import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.stage.EffectSink;

/** Tells a REREAD query of the changes that pass a filter. It has no consumer, and no caller ever sees it. */
final class Trigger extends Follower {
    private static final Request NOBODY = Request.of("", Query.of(""));

    private final Reread reread;

    Trigger(SharedResult result, Reread reread) {
        super(NOBODY, result, null, -1);
        this.reread = reread;
    }

    @Override
    boolean isSteady() {
        return false;
    }

    @Override
    EffectSink follow(Publisher publisher, ResultShape shape) {
        reread.changedBy(publisher.position(), publisher.transactionId());
        return EffectSink.NONE;
    }
}
