package io.rowcast.internal.stage;

import io.rowcast.Change;
import io.rowcast.internal.vm.Doubt;

/** An effect in doubt on a key that a transaction both took a row from and gave one to. It keeps the two steps. */
final class Transition extends Effect {
    private final Effect removal;
    private final Effect addition;

    Transition(Effect removal, Effect addition, Doubt doubt) {
        super(addition.shape, Change.Kind.UPDATED, addition.cells(), null, doubt);
        this.removal = removal;
        this.addition = addition;
    }

    @Override
    public Effect before() {
        return removal;
    }

    @Override
    public Effect after() {
        return addition;
    }
}
