package io.rowcast.internal.operator;

import io.rowcast.internal.vm.Binds;
import org.jspecify.annotations.Nullable;

/** Programs with their constants. Equal if they compute the same. */
public record Bound(Programs programs, Binds binds) {

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Bound that && programs.equals(that.programs) && binds.sameValues(that.binds);
    }

    @Override
    public int hashCode() {
        return 31 * programs.hashCode() + binds.hashOfValues();
    }
}
