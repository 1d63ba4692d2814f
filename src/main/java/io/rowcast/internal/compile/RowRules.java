package io.rowcast.internal.compile;

import io.rowcast.internal.catalog.TableDefinition;
import io.rowcast.internal.plan.FoldedRule;
import org.jspecify.annotations.Nullable;

/** The read rule of each table, for one role. Plans are remembered by its identity. */
public interface RowRules {

    /**
     * Null if the role sees every row.
     *
     * @throws RowcastException with {@code NEEDS_REREAD} if the rule cannot be folded
     */
    @Nullable
    FoldedRule of(TableDefinition table);
}
