package io.rowcast.internal.compile;

import io.rowcast.internal.index.Term;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.vm.Binds;
import org.jspecify.annotations.Nullable;

/** A query with its binds. Equivalent queries have the very same filter and pipeline, and equal binds. */
public record CompiledQuery(
        SelectPlan plan,
        Term filter,
        Binds filterBinds,
        Pipeline pipeline,
        @Nullable SnapshotOrder order) implements Compiled {}
