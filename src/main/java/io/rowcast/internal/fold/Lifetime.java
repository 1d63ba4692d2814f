package io.rowcast.internal.fold;

import io.rowcast.RowcastException;
import io.rowcast.internal.error.ErrorCode;
import io.rowcast.internal.plan.Grouping;
import io.rowcast.internal.plan.SelectPlan;
import io.rowcast.internal.plan.WindowPlan;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a subscription asks of its windows.
 *
 * @param retention how long past its end a window is kept; null for ever
 * @param closeAfter how long past its end a window is emitted, once; null on every change
 */
public record Lifetime(
        @Nullable Duration retention, @Nullable Duration closeAfter) {

    public static final Lifetime UNLIMITED = new Lifetime(null, null);

    public boolean isUnlimited() {
        return retention == null && closeAfter == null;
    }

    /** Refuses a query to which it cannot be applied. */
    public void check(SelectPlan plan) {
        String needed = obstacle(plan);
        if (needed != null) {
            throw refusal(needed);
        }
    }

    /** What it needs and the query lacks; null if nothing. */
    public @Nullable String obstacle(SelectPlan plan) {
        if (isUnlimited()) {
            return null;
        }
        WindowPlan window = plan.window();
        Grouping grouping = plan.grouping();
        if (!plan.order().isOfCells()) {
            return "an ORDER BY whose values are selected, and whose collations the engine can reproduce";
        }
        if (retention != null && closeAfter != null && retention.compareTo(closeAfter) < 0) {
            return "a retention of at least closeAfter, or a window would expire before it is emitted";
        }
        if (window == null) {
            return "a query on TUMBLE or HOP";
        }
        if (!window.isOnInstants() && window.windows().zone() == null) {
            return "a time zone to know when a window ends, since the time column has none. Name one as the"
                    + " window's last argument";
        }
        if (grouping != null && grouping.windowEnd() < 0) {
            return "window_start or window_end among the GROUP BY columns";
        }
        if (grouping == null && plan.table().key().isEmpty()) {
            return "a GROUP BY, or a primary key on " + plan.table().name();
        }
        return null;
    }

    public RowcastException refusal(String needed) {
        String options = retention == null
                ? "closeAfter needs"
                : closeAfter == null ? "retention needs" : "retention and closeAfter need";
        return ErrorCode.INVALID_OPTION.exception(options + " " + needed);
    }
}
