package io.rowcast.spring.internal.setup;

import org.jspecify.annotations.Nullable;

/**
 * Where one start's stream begins.
 *
 * @param bookmark every transaction that ends after it is sent, and no other
 * @param slotExisted false if this start made the slot
 * @param gap why changes before the bookmark are lost; null if none are
 */
public record Origin(
        Bookmark bookmark, boolean slotExisted, @Nullable String gap) {

    /** For the log. */
    public static String describeGap(String gap) {
        return "There is a gap in the captured changes: " + gap + ". What was not delivered is lost."
                + " Subscriptions are reset, and capture goes on from now.";
    }
}
