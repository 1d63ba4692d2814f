package io.rowcast.spring.internal.source;

import io.rowcast.engine.Table;
import io.rowcast.spring.internal.setup.Bookmark;
import io.rowcast.spring.internal.setup.OldRowNeeds;
import java.nio.ByteBuffer;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the declared subscriptions need of the source.
 *
 * @param tables all that they read
 * @param stored where the store stands; null if there is none, or it has never committed. A slot that is past it is a
 *     gap, so a sink with a store must release no position, not even an empty transaction's, that it has not stored
 * @param notes those that were {@linkplain Capture#notes stored} with that position
 */
public record TableNeeds(
        Set<Table> tables,
        OldRowNeeds oldRows,
        @Nullable Bookmark stored,
        @Nullable ByteBuffer notes) {

    public TableNeeds(Set<Table> tables, OldRowNeeds oldRows, @Nullable Bookmark stored) {
        this(tables, oldRows, stored, null);
    }

    public TableNeeds(Set<Table> tables, Set<Table> withFullOldRows) {
        this(tables, new OldRowNeeds(withFullOldRows, Set.of()), null);
    }
}
