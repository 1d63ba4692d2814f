package io.rowcast.internal.compile;

import io.rowcast.internal.plan.RetainPlan;
import io.rowcast.internal.result.ResultShape;
import io.rowcast.internal.retain.Flow;
import io.rowcast.internal.retain.Outlet;
import io.rowcast.internal.retain.ScanSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query of tier RETAIN with its binds.
 *
 * @param scans one for each of {@link RetainPlan#scans}
 * @param identity equal for queries that have the same result
 */
public record RetainedQuery(
        RetainPlan plan,
        List<@Nullable Object> binds,
        Flow flow,
        List<ScanSpec> scans,
        Outlet.Selected selected,
        ResultShape shape,
        Object identity)
        implements Compiled {}
