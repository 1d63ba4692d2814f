package io.rowcast.spring.internal.capture;

import io.rowcast.spring.internal.setup.Discontinuity;
import org.jspecify.annotations.Nullable;

/** What this process knows to be lost, which it tells the next start. Without a store, nothing else remembers it. */
final class Losses {

    private volatile @Nullable Discontinuity found;

    /** On any thread. */
    void note(Discontinuity discontinuity) {
        if (discontinuity.kind() == Discontinuity.Kind.LOST || discontinuity.kind() == Discontinuity.Kind.PASSED) {
            found = discontinuity;
        }
    }

    /** Why there is a gap, whatever the next start finds in the database. */
    @Nullable
    String gap(boolean stored) {
        Discontinuity known = found;
        return known == null || (stored && known.kind() == Discontinuity.Kind.PASSED) ? null : known.reason();
    }

    /** The subscribers of this start have been told. */
    void reported() {
        found = null;
    }
}
