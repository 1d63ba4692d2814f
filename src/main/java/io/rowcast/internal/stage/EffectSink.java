package io.rowcast.internal.stage;

import java.util.List;

/** Takes the effects of one transaction on one result, in order. */
public interface EffectSink {
    /** Drops them. */
    EffectSink NONE = new EffectSink() {
        @Override
        public void take(Effect effect) {}

        @Override
        public void end() {}
    };

    /** Gives them to each of several sinks. */
    static EffectSink all(List<? extends EffectSink> sinks) {
        return new EffectSink() {
            @Override
            public void take(Effect effect) {
                sinks.forEach(sink -> sink.take(effect));
            }

            @Override
            public void end() {
                sinks.forEach(EffectSink::end);
            }
        };
    }

    void take(Effect effect);

    void end();
}
