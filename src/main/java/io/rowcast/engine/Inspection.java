package io.rowcast.engine;

import io.rowcast.internal.read.RereadPlan;

/** What the database says about a query, from {@link JdbcReader#inspect}. It lets an engine serve it by REREAD. */
public final class Inspection {
    private final RereadPlan plan;

    Inspection(RereadPlan plan) {
        this.plan = plan;
    }

    RereadPlan plan() {
        return plan;
    }
}
